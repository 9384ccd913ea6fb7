"""Runs the commands and scripts that the manual shows, as they stand there."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.files import pdf, workbook

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These run without end, take long, or need what is not here. Their options are still checked.
NOT_RUN = ("serve", "worker", "train", "evaluate", "register-model")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(*names):
    text = "".join(block for name in names for block in blocks(ROOT / f"docs/{name}.md", "sh"))
    return [
        shlex.split(line, comments=True)[1:]
        for line in text.split("\n")
        if line.startswith("mipvu ")
    ]


def run_script(server, page, **variables):
    (script,) = blocks(ROOT / "docs" / page, "python")
    environment = server.environment | variables
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=environment,
        cwd=server.home,
        capture_output=True,
        text=True,
    )
    assert not done.returncode, done.stderr
    return done.stdout


def test_the_commands_run_in_the_order_of_the_manual(own_server):
    home = own_server.home
    (home / "interviews").mkdir()
    for name in ("interviews/first.txt", "speech.txt"):
        (home / name).write_text("Time flies.")
    (home / "report.pdf").write_text(pdf("Prices climbed."))
    (home / "sentences.jsonl").write_text('{"words": ["Time", "flies"]}')
    pairs = [("flies", 1), ("Time", ""), ("wolf", 2), ("bread", "")]
    rows = [[n // 4 + 1, word, code, code] for n, (word, code) in enumerate(pairs * 100)]
    rows = [[s, word + str(s) * (word == "bread"), *codes] for s, word, *codes in rows]
    (home / "ratings.xlsx").write_bytes(workbook(S=[["Sentence", "Token", "ann1", "ann2"], *rows]))
    for arguments in commands("formats", "agreement", "models", "hosting"):
        done = own_server.run(*arguments, *["--help"] * (arguments[0] in NOT_RUN))
        assert not done.returncode, (arguments, done.stderr)
        if arguments[0] in NOT_RUN:
            assert [
                its for its in arguments if its.startswith("--") and its not in done.stdout
            ] == []
    assert float(run_script(own_server, "formats.md")) == 1


def test_the_api_script_runs(own_server):
    token = own_server.start().first_account().post("tokens", name="Manual")["token"]
    printed = run_script(own_server, "api.md", MIPVU_URL=own_server.url, MIPVU_TOKEN=token)
    assert "flies,fly,VERB,Researcher,indirect,,,MOTION" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", its).lower().replace(" ", "-") for its in headings
            ]
