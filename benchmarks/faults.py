"""The long run of tests/support/faults.py."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.setting import Line
from tests.support.faults import can_fill_a_disk, run_faults

RUNS = {"PostgreSQL and Redis": (200, True), "SQLite": (40, False)}
FILLINGS = 3


def measure() -> Iterator[Line]:
    yield "", "Faults", "Saves", "Jobs", "Stopped jobs", "Wrong"
    fillings = FILLINGS * can_fill_a_disk()
    with tempfile.TemporaryDirectory() as models:
        for name, (kills, on_postgres) in RUNS.items():
            found = run_faults(kills, fillings, on_postgres, Path(models), seed=2)
            faults = ", ".join(f"{fault} {count}" for fault, count in sorted(found.faults.items()))
            counts = map(str, (found.saves, found.jobs, found.stopped_jobs))
            yield name, faults, *counts, " ".join(found.wrong) or "nothing"
