"""Counts the keys that it takes to enter the test texts' own labels, in Chromium."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.setting import Labelled, Line, load, own_workspace, vuamc_texts
from tests.support.waiting import eventually
from tests.support.workspace import Workspace

SENTENCES_A_TEXT = 20
REPLAY = Path(__file__).with_name("replay.js").read_text(encoding="utf-8").rstrip(";\n")
RELATIONS = {"m": "indirect", "b": "indirect", "d": "direct", "i": "implicit"}


def measure() -> Iterator[Line]:
    texts = list(vuamc_texts("test", SENTENCES_A_TEXT).values())
    with own_workspace() as workspace:
        totals, sense_keys = _replayed(workspace, texts, "labels")
        yield "Keys a word: expert mode, labels only", _rate(totals), "1.1"
        totals, sense_keys = _replayed(workspace, texts, "sentences")
        yield "Keys a word: correcting and confirming suggestions", _rate(totals), "0.4"
        totals, sense_keys = _replayed(workspace, texts, "senses")
        within = sum(keys <= 5 for keys in sense_keys) / len(sense_keys)
        mean = sum(sense_keys) / len(sense_keys)
        yield "Keys for an MRW with both senses", f"{mean:.2f}; {within:.1%} in 5 or fewer", "5"
        yield (
            "  MRWs with no listed sense, which need typing",
            f"{totals['withoutSenses']} beside {len(sense_keys)}",
            "",
        )


def _rate(totals: Counter[str]) -> str:
    return f"{totals['presses'] / totals['words']:.3f} over {totals['words']} words"


def _replayed(
    workspace: Workspace, texts: list[Labelled], way: str
) -> tuple[Counter[str], list[int]]:
    client, totals, sense_keys = workspace.client, Counter[str](), []
    assignments = load(workspace, way, [text.text for text in texts], way == "sentences")
    eventually(lambda: not client.get(f"projects/{workspace.project}/background")["work"], 600)
    for workspace.assignment, text in zip(assignments, texts, strict=True):
        tokens = client.get(f"assignments/{workspace.assignment}")["tokens"]
        starts = tokens["starts"]
        workspace.open()
        if way == "sentences":
            workspace.page.wait_for_load_state("networkidle")
        given = {
            "way": way,
            "keys": {str(start): key for start, key in text.keys.items()},
            "sentenceStarts": [starts[first] for first in tokens["sentences"]],
            "firsts": {str(starts[n]): starts[f] for n, f in enumerate(tokens["units"]) if f != n},
        }
        result = workspace.page.evaluate(REPLAY, given)
        sense_keys += result.pop("senseKeys")
        totals.update(result, words=sum(pos not in ("PUNCT", "SYM") for pos in tokens["pos"]))
        workspace.records()
        _check(client.get(f"assignments/{workspace.assignment}")["judgements"], text)
    return totals, sense_keys


def _check(judgements: list[Any], text: Labelled) -> None:
    """The count means nothing unless the keys gave the corpus's labels."""
    for unit in judgements:
        for start, _ in unit["spans"]:
            wanted = RELATIONS.get(text.keys.get(start, ""), "none")
            assert unit["record"]["relation"] == wanted, (unit, wanted)
