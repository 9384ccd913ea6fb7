"""The API and the command line, on 100 texts of 2,000 words with four annotators."""

import csv
import random
import re
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.setting import Line, own_server, running_texts
from tests.support.server import Client, Server

TEXTS, WORDS, ANNOTATORS = 100, 2000, 4
LABELLED = 20  # texts that are labelled through the API, to be opened
MRW_SHARE, SLIPS = 0.136, 0.03


HEADLINE = """
import time
from annotator.agreement.services import *
round, started = latest_shared_round(Project.objects.get(name="Rated")), time.perf_counter()
report_on(round, Options(), in_full=False)
print(f"{time.perf_counter() - started:.2f} s")
"""


def measure() -> Iterator[Line]:
    with own_server("--no-worker") as (server, manager):
        files = [server.home / f"{number}.txt" for number in range(TEXTS)]
        texts = running_texts(TEXTS, WORDS)
        for file, text in zip(files, texts, strict=True):
            file.write_text(text, encoding="utf-8")
        yield "Import and tag 200,000 words", _command(server, "Raw", "import", *files), "10 s"
        assignments = [f"assignments/{row}" for row in manager.ready_assignments(1)[:LABELLED]]
        for assignment in assignments:
            _label(manager, assignment)
        yield "Open a text with its labels", _median(manager.get, assignments), "30 ms"
        first = assignments[0]
        units = manager.get(first)["judgements"][:200]
        yield "Save one label", _median(lambda unit: _save(manager, first, unit), units), "10 ms"
        words = [[[unit["record"]["lemma"], unit["record"]["pos"]]] for unit in units]
        look_up = _median(lambda word: manager.post(f"{first}/entries", words=word), words)
        yield "Dictionary entry", look_up, "30 ms"
        lemmas = ["the", "in", "take", "house", "say", "of course", "see", "road"]
        uses = _median(lambda lemma: manager.get(f"{first}/concordance", lemma=lemma), lemmas)
        yield "Concordance of a lemma", uses, "100 ms"

        sheet = write_sheet(server.home / "rated.tsv", texts)
        yield "Import them with four sets of labels", _command(server, "Rated", "import", sheet), ""
        round = f"projects/2/rounds/{manager.get('projects/2/rounds')[-1]['id']}"
        report = _median(lambda _: manager.post(f"{round}/reports"), [1, 2, 3])
        yield "Stored report, with every breakdown", report, ""
        yield "A page of cases to adjudicate", _median(manager.get, [f"{round}/cases"] * 3), ""
        yield "Findings, for each annotator", _median(manager.get, ["projects/2/findings"]), ""
        headline = server.run("shell", "--no-imports", "--command", HEADLINE).stdout.strip()
        yield "Headline report, from the database", headline, "2 s"
        whole = _command(server, "Rated", "agreement", "--json")
        yield "  `agreement`, with start-up and every disagreement", whole, ""
        yield "`stats`", _command(server, "Rated", "stats"), ""
        export = _command(
            server, "Rated", "export", "--format", "ubmi", "--out", "corpus", "--majority"
        )
        yield "UBMI export, four subsets", export, "15 s"


def write_sheet(path: Path, texts: list[str]) -> Path:
    """A word to a row, and a column for each annotator."""
    draw = random.Random(0).random
    rows: list[list[object]] = [
        ["text", "sentence", "word", *(f"ann{n + 1}" for n in range(ANNOTATORS))]
    ]
    for number, text in enumerate(texts):
        sentence = 1
        for word in re.findall(r"\w[^\s.,;:?!]*|[.,;:?!]", text):
            is_mrw = word[0].isalnum() and draw() < MRW_SHARE
            labels = (
                int(is_mrw != (word[0].isalnum() and draw() < SLIPS)) for _ in range(ANNOTATORS)
            )
            rows.append([f"text {number}", sentence, word, *labels])
            sentence += word in ".?!"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(rows)
    return path


def _label(person: Client, assignment: str) -> None:
    tokens = person.get(assignment)["tokens"]
    columns = zip(tokens["starts"], tokens["ends"], tokens["lemmas"], tokens["pos"], strict=True)
    truth, units = random.Random(0), []
    for start, end, lemma, pos in columns:
        is_mrw = truth.random() < MRW_SHARE
        record = {"lemma": lemma, "pos": pos, "relation": "indirect" if is_mrw else "none"}
        if pos not in ("PUNCT", "SYM"):
            units.append({"spans": [[start, end]], "record": record})
    person.post(f"{assignment}/changes", writes=[{"id": "all", "add": units}])


def _save(person: Client, assignment: str, unit: dict[str, Any]) -> None:
    remove = [{"start": unit["spans"][0][0], "version": unit["version"]}]
    add = [{"spans": unit["spans"], "record": unit["record"] | {"relation": "direct"}}]
    write = {"id": uuid.uuid4().hex, "remove": remove, "add": add}
    person.post(f"{assignment}/changes", writes=[write])


def _seconds(action: Callable[[Any], object], argument: Any) -> float:
    started = time.perf_counter()
    action(argument)
    return time.perf_counter() - started


def _median(action: Callable[[Any], object], arguments: list[Any]) -> str:
    return f"{1000 * median(_seconds(action, argument) for argument in arguments):.1f} ms"


def _command(server: Server, project: str, *arguments: object) -> str:
    def run(project: str) -> None:
        finished = server.run(*arguments, "--project", project)
        assert not finished.returncode, finished.stderr

    return f"{_seconds(run, project):.2f} s"
