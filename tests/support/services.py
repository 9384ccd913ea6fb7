"""A PostgreSQL and a Redis of the tests' own.

`python -m tests.support.services COMMAND…` runs a command with their two URLs set.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg
import redis

from tests.support.waiting import eventually


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Service:
    """A process that can be killed and started again."""

    def __init__(self, command: Sequence[object], log: Path, **options: Any) -> None:
        self.command, self.log, self.options = list(map(str, command)), log, options
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if not self.process or self.process.poll() is not None:
            with self.log.open("ab") as log:
                self.process = subprocess.Popen(
                    self.command, stdout=log, stderr=log, **self.options
                )

    def kill(self) -> None:
        """`kill -9`, with its children."""
        if self.process and self.process.poll() is None:
            parent = psutil.Process(self.process.pid)
            parent.suspend()  # or it could start another in between
            for process in (family := [*parent.children(recursive=True), parent]):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()
            eventually(lambda: not any(map(_is_alive, family)))

    def ready(self) -> None:
        def is_up() -> bool:
            self.start()
            return self.answers()

        eventually(is_up)

    def answers(self) -> bool:
        return True


class Postgres(Service):
    def __init__(self, folder: Path, logs: Path, *settings: str) -> None:
        programs = postgres_programs()
        assert programs, "PostgreSQL is not installed."
        folder.mkdir()
        owner: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # which PostgreSQL refuses to run as
            owner["user"] = "nobody"
            shutil.chown(folder, "nobody")
        made = [
            str(programs / "initdb"),
            "-D",
            str(folder),
            "-U",
            "mipvu",
            "-A",
            "trust",
            "-E",
            "UTF8",
        ]
        subprocess.run([*made, "--locale=C", "--no-sync"], check=True, capture_output=True, **owner)
        port = free_port()
        self.url = f"postgres://mipvu@127.0.0.1:{port}/postgres"
        command = [programs / "postgres", "-D", folder, "-p", port, "-h", "127.0.0.1", "-k", ""]
        super().__init__([*command, *settings], logs / "postgres.log", **owner)

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


class Redis(Service):
    def __init__(self, logs: Path) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}"
        settings = ["--bind", "127.0.0.1", "--save", "", "--databases", 1000]
        super().__init__(["redis-server", "--port", port, *settings], logs / "redis.log", cwd=logs)

    def answers(self) -> bool:
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return bool(client.ping())
        return False


def postgres_programs() -> Path | None:
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    return Path(found).resolve().parent if found else None


def own_share(shared: Mapping[str, str]) -> dict[str, str]:
    """The URLs of a new database on each of the servers that these variables name."""
    if "DATABASE_URL" not in shared:
        return {}
    with redis.Redis.from_url(shared["REDIS_URL"]) as client:
        number = client.incr("databases")
    with psycopg.connect(shared["DATABASE_URL"], autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE server_{number}".encode())
    return {
        "DATABASE_URL": f"{shared['DATABASE_URL'].rpartition('/')[0]}/server_{number}",
        "REDIS_URL": f"{shared['REDIS_URL']}/{number}",
    }


@contextmanager
def department_services() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        postgres, broker = Postgres(folder / "postgres", folder), Redis(folder)
        try:
            postgres.ready()
            broker.ready()
            yield {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url}
        finally:
            postgres.kill()
            broker.kill()


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


if __name__ == "__main__":
    with department_services() as urls:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | urls).returncode)
