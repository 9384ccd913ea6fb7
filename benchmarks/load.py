"""Many annotators at once while suggestions are being made; and a project of 2 million words."""

import json
import random
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection
from itertools import repeat
from statistics import median

import numpy as np

from benchmarks import work
from benchmarks.setting import Line, own_server
from benchmarks.work import Sample, duration, seconds
from tests.support.server import Client
from tests.support.services import department_services, own_share
from tests.support.waiting import eventually

SECONDS = 40
COPIES = 10  # of 100 texts


def measure() -> Iterator[Line]:
    texts = work.samples(100)
    with department_services() as urls:
        yield from _crowd("PostgreSQL", 100, texts, urls)
        yield from _growth("PostgreSQL", texts, own_share(urls))
    yield from _crowd("SQLite", 25, texts, {})
    yield from _growth("SQLite", texts, {})


def _crowd(name: str, count: int, texts: list[Sample], urls: dict[str, str]) -> Iterator[Line]:
    with own_server(environment=urls) as (server, manager):
        path = work.project_without_a_model(manager, "Crowd")
        work.import_file(manager, path, "texts.jsonl", work.as_jsonl(texts))
        people = [manager.invited(1, f"Annotator {n}") for n in range(count)]
        assignments = [person.ready_assignments(1)[n] for n, person in enumerate(people)]
        # Enough for the worker to be busy throughout.
        for copy in range(2):
            busy = f"projects/{manager.post('projects', name=f'Busy {copy}')['id']}"
            work.import_file(manager, busy, "texts.jsonl", work.as_jsonl(texts))

        def left() -> int:
            return int(
                sum(
                    its["count"]
                    for p in (2, 3)
                    for its in manager.get(f"projects/{p}/background")["work"]
                )
            )

        eventually(lambda: left() < 2 * len(texts), 600)
        before = left()
        with ThreadPoolExecutor(count) as pool:
            found = pool.map(_annotate, repeat(server.port), people, assignments, texts)
            waits, statuses = np.concatenate(list(found)).T
        assert 0 < left() < before, "Suggestions were not being made throughout."
    p50, p95, p99 = map(duration, np.percentile(waits, [50, 95, 99]))
    errors = f"{(statuses != 200).sum()} errors in {len(waits)}"
    yield f"{name}, {count} annotators", f"median {p50}", f"p95 {p95}", f"p99 {p99}", errors


def _annotate(port: int, person: Client, assignment: int, text: Sample) -> list[tuple[float, int]]:
    """Each wait counts from when the save was due. `requests` would take a core for itself."""
    cookies = person.session.cookies.get_dict()
    headers = {"Cookie": "; ".join(f"{k}={v}" for k, v in cookies.items())}
    headers |= {"X-CSRFToken": cookies["mipvu_csrf"] or "", "Content-Type": "application/json"}
    first, found = time.perf_counter() + 1 + random.Random(assignment).random(), []
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for second, token in enumerate(text.others[:SECONDS]):
            write = {"id": uuid.uuid4().hex, "add": [text.unit(token, "none")]}
            time.sleep(max(first + second - time.perf_counter(), 0))
            body = json.dumps({"writes": [write]})
            connection.request("POST", f"/api/assignments/{assignment}/changes", body, headers)
            (response := connection.getresponse()).read()
            found.append((time.perf_counter() - first - second, response.status))
    return found


def _growth(name: str, texts: list[Sample], urls: dict[str, str]) -> Iterator[Line]:
    with own_server(environment=urls) as (_, manager):
        small = _open_and_save(manager, "Small", texts[:10], 1)
        large = _open_and_save(manager, "Large", texts, COPIES)
    for what, before, after in zip(("open a text", "save a label"), small, large, strict=True):
        sizes = f"20,000 words: {duration(before)}", f"2,000,000: {duration(after)}"
        yield f"{name}, {what}", *sizes, f"ratio {after / before:.2f}"


def _open_and_save(manager: Client, name: str, texts: list[Sample], copies: int) -> list[float]:
    """Every word of the project has a label in a closed round."""
    path = work.project_without_a_model(manager, name)
    for copy in range(copies):
        others = [replace(its, text=f"{its.text} {copy}") for its in texts]
        work.import_file(manager, path, "texts.jsonl", work.as_jsonl(others, every_word=True))
    assert len(manager.get(f"{path}/texts")) == copies * len(texts)
    opens, saves = [], []
    for assignment, its in zip(
        manager.ready_assignments(int(path.split("/")[1])), texts[:10], strict=False
    ):
        work.save(manager, assignment, *(its.unit(n, "indirect") for n in its.mrws))
        saves += [
            seconds(work.save, manager, assignment, its.unit(n, "none")) for n in its.others[:20]
        ]
        opens += [seconds(manager.get, f"assignments/{assignment}") for _ in range(10)]
    return [median(opens), median(saves)]
