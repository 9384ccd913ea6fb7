"""The annotator beside doccano and Label Studio, which are installed under MIPVU_PEERS."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.setting import Line
from benchmarks.tools import Annotator, Doccano, LabelStudio, Tool
from benchmarks.work import Sample, duration, median_seconds, samples, seconds

TEXTS, OPENED, SAVES, ROUNDS = 100, 20, 100, 3
SETTLING_SECONDS = 8  # for a worker, which starts after the server answers
REST_SECONDS = 3  # after which the annotator’s worker has emptied its cache
MEMORY = "Memory of all processes, after this work"


def measure() -> Iterator[Line]:
    peers, texts = Path(os.environ.get("MIPVU_PEERS", "../peers")).resolve(), samples(TEXTS)
    tools: dict[type[Tool], Path] = {Annotator: Path()}
    for kind, name in ((Doccano, "doccano"), (LabelStudio, "label-studio")):
        if (peers / name / "bin" / name).exists():
            tools[kind] = peers / name / "bin"
        else:
            yield f"{kind.name} is not installed in {peers}", "", "", "", ""
    figures = [_timed(kind, programs, texts) for kind, programs in tools.items()]
    yield "", *(kind.name for kind in tools), "Ours ÷ the better peer"
    for work in figures[0]:
        ours, *theirs = row = [its[work] for its in figures]
        shown = (f"{value:.0f} MB" if work == MEMORY else duration(value) for value in row)
        yield work, *shown, f"{ours / min(theirs):.2f}" if theirs else ""


def _timed(kind: type[Tool], programs: Path, texts: list[Sample]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        tool = kind(programs, Path(home), texts)
        try:
            figures = {"First start": seconds(tool.start)}
            time.sleep(SETTLING_SECONDS)
            imports = []
            for _ in range(ROUNDS):
                tool.new_project()
                imports.append(_after_a_rest(tool.import_texts))
            figures["Import with labels"] = median(imports)
            assert tool.spans_in(tool.export()) == sum(len(its.mrws) for its in texts)
            figures["Export the labelled spans as JSON"] = median(
                _after_a_rest(tool.export) for _ in range(ROUNDS)
            )
            tool.get_ready_to_annotate(OPENED)
            figures["Open a text with its labels"] = median_seconds(tool.open, range(OPENED))
            figures["Save one label"] = median_seconds(tool.save, texts[0].others[:SAVES])
            assert tool.open(0) == len(texts[0].mrws) + SAVES
            figures[MEMORY] = tool.megabytes()
            tool.stop()
            return figures | {"A later start": seconds(tool.start)}
        finally:
            tool.stop()


def _after_a_rest(action: Callable[[], object]) -> float:
    time.sleep(REST_SECONDS)
    return seconds(action)
