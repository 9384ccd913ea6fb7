"""Writes a corpus as a folder that `datasets.load_dataset` reads, in UBMI's format."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import yaml
from numpy.typing import NDArray
from pyarrow import parquet

from annotator.errors import UserError
from annotator.formats.corpus import Text
from annotator.formats.ubmi_rows import Row, Sampling, rows_of, sampled
from annotator.formats.ubmi_splits import SPLITS, Folds, five_folds, groups_sharing

CARD_MARK = "Exported from MIPVU Annotator"
DATA_FILE = re.compile(r"path: ([\w-]+/\w+\.(?:parquet|jsonl))$", re.MULTILINE)
BATCH_ROWS = 10_000
COLUMNS = {
    name: pa.list_(pa.int64()) if name == "position" else pa.string()
    for name in (
        *("ref_id", "dataset_id", "id", "context", "pme", "position", "label"),
        *("split", "data_split", "additional_information"),
    )
}
TOO_FEW = {"random": "rows", "lexical": "different expressions", "context": "different sentences"}


@dataclass(frozen=True)
class Options:
    seed: int
    sampling: Sampling = "all"
    jsonl: bool = False


@dataclass
class Written:
    rows: int
    subsets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def write_ubmi(
    name: str, texts: Iterable[Text], out: Path, options: Options, about: Sequence[str]
) -> Written:
    """`name` is from `dataset_name`. `about` holds paragraphs for the card."""
    rows = sampled([row for text in texts for row in rows_of(text)], options.sampling, options.seed)
    if not rows:
        raise UserError(f"The sampling “{options.sampling}” leaves no rows to export.")
    written = Written(len(rows))
    folds = _folds(rows, options.seed, written.notes)
    configs = []
    for method in ("full", *folds):
        subset = _Subset(name, method, rows, folds.get(method) or folds.get("random"))
        configs.append(subset.write(out, options.jsonl))
        written.subsets.append(subset.name)
    if len({row.split for row in rows} - {""}) > 1:
        subset = _Subset(name, "original", rows, None)
        configs.append(subset.write(out, options.jsonl))
        written.subsets.append(subset.name)
    labels = Counter(row.label for row in rows)
    card = _card(name, configs, labels, options, [*about, *written.notes])
    (out / "README.md").write_text(card, encoding="utf-8")
    return written


def dataset_name(title: str) -> str:
    """`datasets` takes a subset's name for a folder and for a file pattern."""
    return re.sub(r"[^\w-]+", "_", title)[:60].strip("_-") or "corpus"


def earlier_files(folder: Path) -> list[Path] | None:
    """The data files of an earlier export in this folder. None if there was none."""
    card = folder / "README.md"
    text = card.read_text(encoding="utf-8", errors="replace") if card.is_file() else ""
    if CARD_MARK not in text:
        return None
    return [folder / path for path in DATA_FILE.findall(text)]


def _folds(rows: list[Row], seed: int, notes: list[str]) -> dict[str, Folds]:
    if not any(row.label == "l" for row in rows):
        notes.append("There are no literal examples, so the corpus was not split.")
        return {}
    groups = {
        "random": np.arange(len(rows)),
        "lexical": groups_sharing([r.pme.lower() for r in rows], [r.lemma.lower() for r in rows]),
        "context": groups_sharing([" ".join(row.context.lower().split()) for row in rows]),
    }
    folds = {}
    for method, group_of_row in groups.items():
        if found := five_folds(group_of_row, seed):
            folds[method] = found
        else:
            notes.append(f"There is no {method} split: it needs three {TOO_FEW[method]} or more.")
    return folds


@dataclass(frozen=True)
class _Subset:
    corpus: str
    method: str
    rows: list[Row]
    folds: Folds | None

    @property
    def name(self) -> str:
        return f"{self.corpus}_{self.method}"

    def write(self, out: Path, as_jsonl: bool) -> dict[str, Any]:
        """Returns the subset's entry for the card."""
        (out / self.name).mkdir(parents=True)
        digest, files = hashlib.sha256(), []
        for split in ("full",) if self.method == "full" else SPLITS:
            if not len(self._chosen(split)):  # an imported corpus may have had only two
                continue
            path = f"{self.name}/{split}.{'jsonl' if as_jsonl else 'parquet'}"
            (_write_jsonl if as_jsonl else _write_parquet)(self._batches(split), out / path)
            with (out / path).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
            files.append({"split": split, "path": path})
        # Without this, `datasets` would serve an earlier export's rows from its cache.
        description = f"Content {digest.hexdigest()[:16]}"
        return {"config_name": self.name, "description": description, "data_files": files}

    def _chosen(self, split: str) -> NDArray[np.intp]:
        if self.method == "original":
            return np.flatnonzero([row.split == split for row in self.rows])
        if self.folds and split != "full":
            return self.folds.rows_in(split)
        return np.arange(len(self.rows))

    def _batches(self, split: str) -> Iterator[pa.Table]:
        folds, chosen = self.folds, self._chosen(split)
        parts = folds.part_of_row if folds else np.zeros(len(self.rows), int)
        heads = [b"{"]
        if folds:
            heads = [b'{"five_folds":%b,' % json.dumps(s).encode() for s in folds.splits_of_part]
        constants = {"ref_id": self.corpus, "dataset_id": self.name}
        if split != "full":
            constants |= {"split": split, "data_split": self.method}
        for start in range(0, len(chosen), BATCH_ROWS):
            numbers = chosen[start : start + BATCH_ROWS]
            rows = [self.rows[number] for number in numbers]
            columns: dict[str, list[Any]] = {k: [v] * len(rows) for k, v in constants.items()}
            for name in ("id", "context", "pme", "position", "label"):
                columns[name] = [getattr(row, name) for row in rows]
            columns["additional_information"] = [
                heads[part] + row.information[1:]
                for part, row in zip(parts[numbers], rows, strict=True)
            ]
            schema = pa.schema({name: kind for name, kind in COLUMNS.items() if name in columns})
            yield pa.table(columns, schema)


def _write_parquet(batches: Iterator[pa.Table], path: Path) -> None:
    first = next(batches)
    with parquet.ParquetWriter(path, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for batch in batches:
            writer.write_table(batch)


def _write_jsonl(batches: Iterator[pa.Table], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for batch in batches:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in batch.to_pylist())


def _card(
    name: str,
    configs: list[dict[str, Any]],
    labels: Counter[str],
    options: Options,
    paragraphs: list[str],
) -> str:
    head = {"task_categories": ["text-classification"], "tags": ["metaphor"], "configs": configs}
    about = "\n\n".join(paragraphs)
    return f"""---
{yaml.safe_dump(head, sort_keys=False, allow_unicode=True)}---

# {name}

{CARD_MARK} in the format of the Unified Benchmark for Metaphor Identification (UBMI).

{about}

```python
from datasets import load_dataset

corpus = load_dataset("path/to/this/folder", "{configs[min(1, len(configs) - 1)]["config_name"]}")
```

| Label | Meaning | Rows |
| --- | --- | --- |
| `m` | A metaphor-related word | {labels["m"]} |
| `l` | Judged, and not metaphor-related | {labels["l"]} |
| `o` | A metaphor flag alone, or discarded | {labels["o"]} |

Words that nobody judged have no row. `position` counts Unicode code points in `context`, end
exclusive. `additional_information` is a JSON string.

Splits are 70/10/20, from seed {options.seed}; sampling: {options.sampling}. In `_lexical` no
expression is in two splits, and in `_context` no sentence is. `_random` shares both.
"""
