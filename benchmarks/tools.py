"""The same work in each tool, over its HTTP API, on SQLite."""

import io
import json
import os
import subprocess
import time
import zipfile
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks import work
from benchmarks.work import Sample
from tests.support.server import COMMAND, PASSWORD, Server
from tests.support.services import Service, free_port
from tests.support.waiting import eventually


class Tool(ABC):
    name: str

    def __init__(self, programs: Path, home: Path, texts: list[Sample]) -> None:
        self.programs, self.home, self.texts, self.port = programs, home, texts, free_port()
        self.services: list[Service] = []
        self.session = requests.Session()
        self.session.trust_env = False

    @abstractmethod
    def start(self) -> None:
        """Returns when it answers."""

    @abstractmethod
    def new_project(self) -> None:
        """And makes the file to import, so that neither is timed."""

    @abstractmethod
    def import_texts(self) -> None: ...

    @abstractmethod
    def export(self) -> bytes: ...

    @abstractmethod
    def spans_in(self, exported: bytes) -> int: ...

    @abstractmethod
    def get_ready_to_annotate(self, count: int) -> None: ...

    @abstractmethod
    def open(self, text: int) -> int:
        """Gives the number of its labels."""

    @abstractmethod
    def save(self, token: int) -> None:
        """One more label in the first text."""

    def launch(self, path: str, environment: dict[str, str], *commands: list[Any]) -> None:
        for command in commands:
            service = Service(
                command, self.home / "log", env=os.environ | environment, cwd=self.home
            )
            self.services.append(service)
            service.start()

        def answers() -> bool:
            with suppress(requests.ConnectionError):
                return self.session.get(f"http://127.0.0.1:{self.port}/{path}").ok
            return False

        eventually(answers, 600)

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.session.request(method, f"http://127.0.0.1:{self.port}/{path}", **options)
        assert response.ok, f"{self.name}, {path}: {response.text[:500]}"
        return response

    def megabytes(self) -> float:
        roots = [psutil.Process(its.process.pid) for its in self.services if its.process]
        family = [its for root in roots for its in (root, *root.children(recursive=True))]
        return float(sum(its.memory_info().rss for its in family)) / 1e6

    def stop(self) -> None:
        while self.services:
            self.services.pop().kill()


class Annotator(Tool):
    name = "MIPVU Annotator"

    def start(self) -> None:
        self.server = Server(self.home)
        self.port = self.server.port
        self.launch("healthz", self.server.environment, [*COMMAND, "serve", "--port", self.port])

    def new_project(self) -> None:
        if not hasattr(self, "client"):
            self.client, self.file = self.server.first_account(), work.as_jsonl(self.texts)
        self.path = work.project_without_a_model(self.client, str(time.time()))

    def import_texts(self) -> None:
        work.import_file(self.client, self.path, "texts.jsonl", self.file)

    def export(self) -> bytes:
        return work.export_file(self.client, self.path, format="spans")

    def spans_in(self, exported: bytes) -> int:
        return sum(len(json.loads(line)["label"]) for line in exported.splitlines())

    def get_ready_to_annotate(self, count: int) -> None:
        """Imported labels are a closed round, so the same ones are entered in the open one."""
        self.assignments = self.client.ready_assignments(int(self.path.split("/")[1]))[:count]
        for assignment, its in zip(self.assignments, self.texts, strict=False):
            work.save(self.client, assignment, *(its.unit(n, "indirect") for n in its.mrws))

    def open(self, text: int) -> int:
        return len(self.client.get(f"assignments/{self.assignments[text]}")["judgements"])

    def save(self, token: int) -> None:
        work.save(self.client, self.assignments[0], self.texts[0].unit(token, "indirect"))


class Doccano(Tool):
    name = "doccano"

    def start(self) -> None:
        doccano, (backend,) = (
            self.programs / "doccano",
            self.programs.parent.glob("lib/python3.10/site-packages/backend"),
        )
        environment = {
            "DOCCANO_HOME": str(self.home),
            "DATABASE_URL": f"sqlite:///{self.home}/db.sqlite3",
            "MEDIA_ROOT": str(self.home / "media"),
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "STANDALONE": "True",
            "C_FORCE_ROOT": "1",
        }
        if not (self.home / "db.sqlite3").exists():
            for verb in (["init"], ["createuser", "--password", PASSWORD]):
                subprocess.run(
                    [doccano, *verb], env=os.environ | environment, check=True, capture_output=True
                )
        # As `doccano webserver` would, which listens on every address.
        workers = 2 * (os.cpu_count() or 1) + 1
        web = [self.programs / "gunicorn", "config.wsgi", "--chdir", backend, "--workers", workers]
        self.launch(
            "v1/health/", environment, [*web, "--bind", f"127.0.0.1:{self.port}"], [doccano, "task"]
        )

    def new_project(self) -> None:
        self.session.cookies.clear()
        login = {"username": "admin", "password": PASSWORD}
        key = self.call("POST", "v1/auth/login/", json=login).json()["key"]
        self.session.cookies.clear()
        self.session.headers["Authorization"] = f"Token {key}"
        kind = {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
        made = self.call("POST", "v1/projects", json={"name": "P", "description": "P"} | kind)
        self.path = f"v1/projects/{made.json()['id']}"
        rows = (
            {"text": t.text, "label": [[*t.span(n), "MRW"] for n in t.mrws]} for t in self.texts
        )
        self.file = "\n".join(map(json.dumps, rows))

    def import_texts(self) -> None:
        files = {"filepond": ("texts.jsonl", self.file)}
        upload = self.call("POST", "v1/fp/process/", files=files).text
        wanted = {"format": "JSONL", "task": "SequenceLabeling", "uploadIds": [upload]}
        self._task(self.call("POST", f"{self.path}/upload", json=wanted))

    def export(self) -> bytes:
        task = self._task(self.call("POST", f"{self.path}/download", json={"format": "JSONL"}))
        return self.call("GET", f"{self.path}/download", params={"taskId": task}).content

    def spans_in(self, exported: bytes) -> int:
        archive = zipfile.ZipFile(io.BytesIO(exported))
        lines = (line for name in archive.namelist() for line in archive.read(name).splitlines())
        return sum(len(json.loads(line)["label"]) for line in lines)

    def get_ready_to_annotate(self, count: int) -> None:
        found = self.call("GET", f"{self.path}/examples", params={"limit": count}).json()["results"]
        self.examples = [f"{self.path}/examples/{row['id']}" for row in found]
        self.label = self.call("GET", f"{self.path}/span-types").json()[0]["id"]

    def open(self, text: int) -> int:
        self.call("GET", self.examples[text]).json()
        return len(self.call("GET", f"{self.examples[text]}/spans").json())

    def save(self, token: int) -> None:
        start, end = self.texts[0].span(token)
        span = {"label": self.label, "start_offset": start, "end_offset": end}
        self.call("POST", f"{self.examples[0]}/spans", json=span)

    def _task(self, started: requests.Response) -> str:
        def look() -> dict[str, str]:
            status = self.call("GET", f"v1/tasks/status/{task}").json()
            return {"state": "failed" if status["error"] else "done" if status["ready"] else ""}

        task: str = started.json()["task_id"]
        work.finished(look)
        return task


class LabelStudio(Tool):
    name = "Label Studio"
    VIEW = """<View><Labels name="l" toName="t"><Label value="MRW"/></Labels>
        <Text name="t" value="$text"/></View>"""

    def start(self) -> None:
        environment = dict.fromkeys(("SENTRY_DSN", "FRONTEND_SENTRY_DSN"), "")
        environment |= dict.fromkeys(("COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"), "false")
        environment["LABEL_STUDIO_BASE_DATA_DIR"] = str(self.home)
        command = [self.programs / "label-studio", "start", "--no-browser", "--port", self.port]
        command += ["--internal-host", "127.0.0.1", "--enable-legacy-api-token"]
        command += ["--username", "a@example.org", "--password", PASSWORD, "--user-token", "t" * 20]
        self.launch("health", environment, command)
        self.session.headers["Authorization"] = "Token " + "t" * 20

    def new_project(self) -> None:
        made = self.call("POST", "api/projects", json={"title": "Texts", "label_config": self.VIEW})
        self.project = made.json()["id"]
        self.results = [[self._region(its, n) for n in its.mrws] for its in self.texts]
        self.file = json.dumps(
            [
                {"data": {"text": its.text}, "annotations": [{"result": result}]}
                for its, result in zip(self.texts, self.results, strict=True)
            ]
        )

    def import_texts(self) -> None:
        headers = {"Content-Type": "application/json"}
        self.call("POST", f"api/projects/{self.project}/import", data=self.file, headers=headers)

    def export(self) -> bytes:
        return self.call("GET", f"api/projects/{self.project}/export?exportType=JSON").content

    def spans_in(self, exported: bytes) -> int:
        return sum(len(task["annotations"][0]["result"]) for task in json.loads(exported))

    def get_ready_to_annotate(self, count: int) -> None:
        self.tasks = sorted(json.loads(self.export()), key=lambda task: task["id"])[:count]

    def open(self, text: int) -> int:
        task = self.call("GET", f"api/tasks/{self.tasks[text]['id']}").json()
        return len(task["annotations"][0]["result"])

    def save(self, token: int) -> None:
        """It stores a text's labels as one."""
        self.results[0].append(self._region(self.texts[0], token))
        annotation = self.tasks[0]["annotations"][0]["id"]
        self.call("PATCH", f"api/annotations/{annotation}", json={"result": self.results[0]})

    def _region(self, sample: Sample, token: int) -> dict[str, Any]:
        start, end = sample.span(token)
        value = {"start": start, "end": end, "text": sample.text[start:end], "labels": ["MRW"]}
        return {
            "id": str(token),
            "from_name": "l",
            "to_name": "t",
            "type": "labels",
            "value": value,
        }
