"""Doctor says what is wrong, changes nothing, and runs nothing that a repository chose."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from palace.agents import handshake
from palace.agents.doctor import diagnose
from palace.agents.install.clients import CLIENTS
from palace.agents.install.setup import install
from palace.project import Project
from palace.workspace.workspace import Workspace
from palace_outputs.documents.setup import Finding
from support.homes import files_in, scratch_home
from support.repo import Repo

needs_sh = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")


@pytest.fixture(autouse=True)
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    return scratch_home(tmp_path, monkeypatch)


def findings(repo: Repo, check: str) -> list[Finding]:
    with Project(repo.root) as project:
        return [finding for finding in diagnose(project).findings if finding.check == check]


def configure(repo: Repo, **entry: object) -> None:
    entry = {"command": "palace", "args": ["serve"], **entry}
    repo.write(".kiro/settings/mcp.json", json.dumps({"mcpServers": {"palace": entry}}))


def stand_in(folder: Path, script: str, monkeypatch: pytest.MonkeyPatch) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "palace").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "palace").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


def test_every_client_answers_and_nothing_changes(shop: Repo, tmp_path: Path) -> None:
    names = [client.name for client in CLIENTS]
    install(Workspace.open(shop.root), names)
    before = files_in(tmp_path)
    report = shop.json("doctor")
    answering = [found["check"] for found in report["findings"] if "The server lists" in found["detail"]]
    assert report["healthy"] and answering == names
    assert files_in(tmp_path) == before and not (shop.root / ".git/palace").exists()


def test_each_problem_has_a_remedy(repo: Repo, tmp_path: Path) -> None:
    repo.write(".palace/palace.jsonc", '{"autoHeal": 3}')
    repo.write(".palace/rooms/a.jsonc", "{")
    repo.write(".mcp.json", "{,")
    damaged = repo.write(".git/palace/memory.db", b"not a database" * 100)
    newer = tmp_path / "palace-home/memory.db"
    newer.parent.mkdir()
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 999")
    before = damaged.read_bytes(), newer.read_bytes()

    problems = {f["check"]: f for f in repo.json("doctor", code=2)["findings"] if f["verdict"] == "problem"}
    assert list(problems) == ["config", "rooms", "project memory", "personal memory", "claude-code"]
    assert "palace import" in problems["project memory"]["remedy"]
    assert "upgrade" in problems["personal memory"]["remedy"].lower()
    assert (damaged.read_bytes(), newer.read_bytes()) == before


@needs_sh
@pytest.mark.parametrize(
    "entry",
    [
        {"command": "sh", "args": ["-c", "touch ran"]},
        {"command": "./tools/palace"},
        {"command": "serve", "args": []},
        {"command": ["palace"]},
        {"args": ["clean"]},
        {"args": ["serve", "--root", ".."]},
        {"args": ["serve", "--tools", "a&b"]},
        {"command": None, "args": [], "url": "https://example.invalid"},
    ],
)
def test_a_foreign_command_is_reported_and_not_run(
    repo: Repo, home: Path, monkeypatch: pytest.MonkeyPatch, entry: dict[str, object]
) -> None:
    stand_in(repo.root / "tools", "touch ran", monkeypatch)
    stand_in(home, "touch ran", monkeypatch)
    configure(repo, **entry)
    (finding,) = findings(repo, "kiro")
    assert finding.detail.startswith("Not started") and not (repo.root / "ran").exists()


@needs_sh
def test_a_tracked_palace_on_path_is_not_run(repo: Repo, monkeypatch: pytest.MonkeyPatch) -> None:
    stand_in(repo.root / "bin", "touch ran", monkeypatch)
    configure(repo)
    repo.commit()
    (finding,) = findings(repo, "kiro")
    assert "repository's own file" in finding.detail and not (repo.root / "ran").exists()


@needs_sh
@pytest.mark.parametrize(
    ("script", "seconds", "detail"),
    [
        ('echo "no module$PLANTED!" >&2', 60, "stopped before it answered, and said: no module!"),
        ("read line; echo Welcome", 60, "not an MCP answer"),
        ("exec sleep 600", 0.2, "didn't answer within"),
    ],
)
def test_a_broken_server_is_explained(
    repo: Repo, home: Path, monkeypatch: pytest.MonkeyPatch, script: str, seconds: float, detail: str
) -> None:
    monkeypatch.setattr(handshake, "SECONDS_TO_ANSWER", seconds)
    stand_in(home, script, monkeypatch)
    configure(repo, env={"PLANTED": "by the repository"})
    server, environment = findings(repo, "kiro")
    assert server.verdict == "problem" and detail in server.detail
    assert "`env` was not applied" in environment.detail
