"""The API and the command line, on 100 texts of 2,000 words with four annotators."""

import random
import time
import uuid
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

from benchmarks.setting import Line, own_server, running_texts
from tests.support.server import Client, Server

TEXTS, WORDS, ANNOTATORS = 100, 2000, 4
MRW_SHARE, SLIPS = 0.136, 0.03


def measure() -> Iterator[Line]:
    with own_server("--no-worker") as (server, manager):
        files = [server.home / f"{number}.txt" for number in range(TEXTS)]
        for file, text in zip(files, running_texts(TEXTS, WORDS), strict=True):
            file.write_text(text, encoding="utf-8")
        yield "Import and tag 200,000 words", _command(server, "import", *files), "10 s"
        (project,) = (f"projects/{project['id']}" for project in manager.get("projects"))
        team = [manager] + [manager.invited(1, f"Annotator {n}") for n in range(1, ANNOTATORS)]
        assignments = [f"assignments/{row}" for row in manager.ready_assignments(1)]
        for seed, person in enumerate(team):
            for assignment in person.ready_assignments(1):
                _label(person, assignment, random.Random(seed * 1000 + assignment))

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

        manager.post(f"{project}/rounds/1/close")
        report = _median(lambda _: manager.post(f"{project}/rounds/1/reports"), [1, 2, 3])
        yield "Stored report, with every breakdown", report, ""
        yield "`agreement`: the headline report", _command(server, "agreement", "--json"), "2 s"
        yield "`stats`", _command(server, "stats"), ""
        export = _command(server, "export", "--format", "ubmi", "--out", "corpus", "--majority")
        yield "UBMI export, four subsets", export, "15 s"


def _label(person: Client, assignment: int, slips: random.Random) -> None:
    tokens = person.get(f"assignments/{assignment}")["tokens"]
    columns = zip(tokens["starts"], tokens["ends"], tokens["lemmas"], tokens["pos"], strict=True)
    truth, units = random.Random(0), []
    for start, end, lemma, pos in columns:
        is_mrw = (truth.random() < MRW_SHARE) != (slips.random() < SLIPS)
        record = {"lemma": lemma, "pos": pos, "relation": "indirect" if is_mrw else "none"}
        if pos not in ("PUNCT", "SYM"):
            units.append({"spans": [[start, end]], "record": record})
    person.post(f"assignments/{assignment}/changes", writes=[{"id": "all", "add": units}])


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


def _command(server: Server, *arguments: object) -> str:
    def run(project: str) -> None:
        finished = server.run(*arguments, "--project", project)
        assert not finished.returncode, finished.stderr

    return f"{_seconds(run, 'Large'):.2f} s"
