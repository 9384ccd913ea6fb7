"""Compiles Princeton's WordNet files into SQLite, since NLTK takes seconds to load them."""

import json
import shutil
import sqlite3
import sys
import tempfile
import warnings
from contextlib import closing
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

WORD_CLASSES = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
LEXICOGRAPHER_FILES = 45
SCHEMA = """
CREATE TABLE synset (id INTEGER PRIMARY KEY, gloss TEXT, examples TEXT, words TEXT);
CREATE TABLE sense (
    lemma TEXT, pos TEXT, number INTEGER, key TEXT, synset INTEGER, frequency INTEGER,
    PRIMARY KEY (lemma, pos, number)
) WITHOUT ROWID;
"""


class Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would download WordNet 3.0, to map it to languages that are not used here."""


def compile_wordnet(package: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        reader = _open(package / "dict", folder)
        ids = {}
        synsets = []
        for number, synset in enumerate(reader.all_synsets()):
            ids[WORD_CLASSES[synset.pos()], synset.offset()] = number
            words = [name.replace("_", " ") for name in synset.lemma_names()]
            examples = json.dumps(synset.examples())
            synsets.append((number, synset.definition(), examples, json.dumps(words)))
        for file in reader._data_file_map.values():
            file.close()  # or Windows cannot remove the folder

    senses = []
    for line in (package / "dict/index.sense").read_text(encoding="utf-8").splitlines():
        key, offset, rank, frequency = line.split()
        lemma, _, rest = key.partition("%")
        pos = WORD_CLASSES["nvars"[int(rest[0]) - 1]]
        synset = ids[pos, int(offset)]
        senses.append((lemma.replace("_", " "), pos, int(rank), key, synset, int(frequency)))

    out.parent.mkdir(exist_ok=True)
    partial = out.with_suffix(".part")
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial)) as database:
        database.executescript(SCHEMA)
        database.executemany("INSERT INTO synset VALUES (?, ?, ?, ?)", synsets)
        database.executemany("INSERT INTO sense VALUES (?, ?, ?, ?, ?, ?)", senses)
        database.commit()
    partial.replace(out)
    shutil.copyfile(package / "LICENSE", out.with_name("wordnet-LICENSE"))


def _open(source: Path, folder: Path) -> Reader:
    """NLTK reads only private files in its own path, and wants some that this edition lacks."""
    for file in source.iterdir():
        shutil.copyfile(file, folder / file.name)
    (folder / "lexnames").write_text("".join(f"{n} {n} 0\n" for n in range(LEXICOGRAPHER_FILES)))
    for name in ("noun", "verb", "adj", "adv"):
        (folder / f"{name}.exc").touch()
    for file in folder.iterdir():
        file.chmod(0o600)
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):  # that it has no other languages
        return Reader(str(folder), None)


if __name__ == "__main__":
    compile_wordnet(Path(sys.argv[1]), Path(sys.argv[2]))
