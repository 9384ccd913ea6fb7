"""The set-up of docs/hosting.md: PostgreSQL, Redis, two of each process, and an HTTPS proxy."""

import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from tests.support.server import COMMAND, PASSWORD, Client, Server
from tests.support.services import Service, department_services, free_port, own_share
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def services():
    with department_services() as urls:
        yield urls


def proxy(folder, port, web_ports):
    """With the manual's own configuration."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=localhost",
        "-addext",
    ]
    names = ["subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run([*request, *names], check=True, capture_output=True)
    (site,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
        "/etc/ssl/mipvu", str(folder)
    )
    site = site.replace(
        "server 127.0.0.1:8000;", "".join(f"server 127.0.0.1:{p};" for p in web_ports)
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    places = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {places} {site} }}"
    )
    command = ["/usr/sbin/nginx", "-e", "stderr", "-c", folder / "nginx.conf"]
    return Service(command, folder / "nginx.log"), certificate


def test_a_team_works_through_the_proxy(services, tmp_path):
    port = free_port()
    url = f"https://localhost:{port}"
    settings = own_share(services) | {"MIPVU_URL": url}
    webs = [Server(tmp_path / "home", settings) for _ in range(2)]
    checked = webs[0].run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in checked.stdout, checked.stderr
    assert webs[0].run("worker", "--check").returncode == 1
    nginx, certificate = proxy(tmp_path, port, [web.port for web in webs])
    workers = [Service([*COMMAND, "worker"], tmp_path / "w", env=webs[0].environment) for _ in "ab"]
    with ExitStack() as stack:
        for web in webs:
            stack.callback(web.start("--no-worker").stop)
        for service in (nginx, *workers):
            service.start()
            stack.callback(service.kill)
        eventually(lambda: webs[0].run("worker", "--check").returncode == 0)
        client = Client(url)
        client.session.verify, client.session.headers["Origin"] = str(certificate), url
        token = webs[1].setup_link().rpartition("/")[2]
        client.post("setup", name="Researcher", password=PASSWORD, token=token)
        project = client.post("projects", name="Dutch", language="nl")["id"]
        for number in range(6):
            client.post(f"projects/{project}/texts", name=str(number), text="De tijd vliegt.")
        assert len(client.ready_assignments(project)) == 6
        assert all(cookie.secure for cookie in client.session.cookies)
        assert "max-age" in client.session.get(url).headers["Strict-Transport-Security"]
        plain = client.session.get(f"{webs[0].url}/api/projects", allow_redirects=False)
        assert plain.headers["Location"] == f"{url}/api/projects"
        assert client.session.get(f"{webs[0].url}/healthz").ok

        # A forged address does not buy more tries: the proxy's own entry is the one that counts.
        stranger, wrong = Client(url), {"name": "Researcher", "password": "a wrong guess"}
        stranger.session.verify = str(certificate)
        for number in range(11):
            stranger.session.headers["X-Forwarded-For"] = f"192.0.2.{number}"
            answer = stranger.request("POST", "session", json=wrong)
        assert "Too many" in answer.json()["detail"]


def test_a_laptop_moves_to_a_server_and_back(services, tmp_path):
    laptop, again = (
        Server(tmp_path / name, {"DATABASE_URL": "", "REDIS_URL": ""}) for name in "ab"
    )
    department = Server(tmp_path / "server", own_share(services))
    with ExitStack() as stack:
        stack.callback(laptop.start("--demo", "--no-worker").stop)
        owner = laptop.first_account()
        report = owner.request("GET", "projects/1/reports/1").text
        stack.callback(department.start("--no-worker").stop)
        for source, target in ((laptop, department), (department, again)):
            restored = target.run("restore", source.run("backup").stdout.strip())
            assert "1 projects" in restored.stdout, restored.stderr
        moved = Client(department.url)
        moved.post("session", name="Researcher", password=PASSWORD)
        assert moved.request("GET", "projects/1/reports/1").text == report
        assert moved.post("projects", name="New")["id"] > 1
    exports = []
    for server in (laptop, department, again):
        server.run("export", "--project", "Demo", "--format", "csv", "--everyone", "--out", "a.csv")
        exports.append((server.home / "a.csv").read_text())
    assert exports[0].count("\n") > 500
    assert exports == [exports[0]] * 3


def test_the_compose_file_has_health_checks_volumes_and_no_secret():
    described = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
    parts = described["services"]
    assert [name for name, its in parts.items() if "healthcheck" in its] == list(parts)
    assert [name for name, its in parts.items() if "volumes" in its] == [
        "web",
        "worker",
        "database",
    ]
    assert parts["database"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")
    assert re.search(r"^USER mipvu$", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
