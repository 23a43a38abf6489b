"""A repository can't make Palace run or read anything outside itself, and arguments stay data."""

import json
import os
import sqlite3
import struct
from contextlib import closing

import pytest

from palace import Palace, PalaceError
from support.homes import files_in, scratch_home
from support.repo import Repo

pytestmark = pytest.mark.slow

OUTSIDE = "zeppelin_outside"


@pytest.fixture
def outside(tmp_path):
    (folder := tmp_path / "outside").mkdir()
    for name in ("lib.py", "lib.ts", "lib.h", "note.md"):
        (folder / name).write_text(f"def {OUTSIDE}(): pass\n")
    (folder / "tsconfig.json").write_text(f'{{"compilerOptions": {{"paths": {{"{OUTSIDE}": ["lib.ts"]}}}}}}')
    return folder


@pytest.mark.skipif(os.name != "posix", reason="plants shell scripts")
def test_nothing_that_it_points_to_is_read_or_run(shop, outside, monkeypatch):
    ran = outside / "ran"
    for name in ("git", "palace", "tool"):
        shop.write(name, f"#!/bin/sh\ntouch {ran}\n").chmod(0o755)
    for module in ("json", "sqlite3", "sitecustomize", "typer"):
        shop.write(f"{module}.py", f"open({str(ran)!r}, 'w')\n")
    shop.write(".gitattributes", "* filter=tool diff=tool\n")
    shop.write("tsconfig.json", '{"extends": "../outside/tsconfig.json"}')
    shop.write("web/far.ts", 'import * as lib from "../../outside/lib"\n')
    shop.write("far.c", f'#include "{outside}/lib.h"\n#include "../outside/lib.h"\n')
    shop.write(".palace/notes/far.md", "---\nkind: learning\nanchor: ../outside/lib.py\n---\nFar away\n")
    (shop.root / ".palace/notes/linked.md").symlink_to(outside / "note.md")
    (shop.root / "linked").symlink_to(outside)
    shop.write(".palace/rooms/far.jsonc", json.dumps({"name": "far", "entryPoints": ["linked/lib.py"]}))
    shop.commit()
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.tool.textconv", "filter.tool.clean"):
        shop.git("config", key, str(shop.root / "tool"))
    shop.write("web/rate.ts", "export const rate = () => 0.25\n")
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    commands = [
        ["explore", "far lib zeppelin", "--full", "--diff", "HEAD"],
        ["explore", "--impact", "web/far.ts"],
        ["ci", "signal", "--diff", "HEAD~1"],
        ["store", "A note", "--path", "linked/lib.py"],
        ["recall"],
        ["map", "--diff", "HEAD"],
        ["status"],
    ]
    for command in commands:
        done = shop.palace(*command, "--json", code=None)
        assert OUTSIDE not in done.stdout + done.stderr
    assert not ran.exists()


@pytest.mark.parametrize("folder", [".palace", ".palace/index", ".palace/outputs"])
def test_nothing_is_written_through_a_link(shop, outside, folder):
    before = sorted(outside.iterdir())
    (shop.root / folder).parent.mkdir(exist_ok=True)
    (shop.root / folder).symlink_to(outside)
    for command in (["explore", "login", "--full"], ["map"]):
        assert "symlink" in shop.palace(*command, code=2).stderr
    assert sorted(outside.iterdir()) == before


def test_ranges_and_paths_stay_data(shop, outside):
    shop.write("-rf.py", "def dashed(): pass\n")
    assert shop.json("ci", "signal", "--diff", "HEAD")["changes"][0]["path"] == "-rf.py"
    shop.palace("store", "--path=-rf.py", "--", "--help is a flag")
    assert [(n["content"], n["anchor"]) for n in shop.json("recall")["records"]] == [
        ("--help is a flag", "current")
    ]
    for command in (["ci", "signal"], ["map"], ["check"]):
        shop.palace(*command, f"--diff=--output={outside}/written", code=2)
    for command in (["brief"], ["explore", "--impact"], ["store", "A note", "--path"]):
        assert OUTSIDE not in shop.palace(*command, "../outside/lib.py", code=2).stderr
    assert not (outside / "written").exists()


@pytest.mark.parametrize("database", ["index/index.db", "index/notes.db", "memory/memory.db"])
def test_a_planted_journal_deletes_nothing(tmp_path, outside, database):
    folder = Repo(tmp_path / "unpacked")
    folder.write(".palace/notes/near.md", "A team note")
    with Palace(folder.root) as palace:
        palace.scan()
        palace.store("A note")
    mark, name = bytes.fromhex("d9d505f920a163d7"), os.fsencode(outside / "lib.py")
    names_a_super_journal = bytes(4) + name + struct.pack(">II", len(name), sum(name)) + mark
    folder.write(f".palace/{database}-journal", mark.ljust(512, b"\0") + names_a_super_journal)
    with Palace(folder.root) as palace, pytest.raises(PalaceError, match="Delete it"):
        palace.check()
        palace.recall("note")
    assert (outside / "lib.py").exists()


@pytest.mark.parametrize("link", ["index", "memory"])
def test_a_link_to_another_projects_databases_is_not_read(tmp_path, outside, link):
    with Palace(outside) as palace:
        palace.scan()
        palace.store(OUTSIDE)
    (tmp_path / "unpacked/.palace").mkdir(parents=True)
    (tmp_path / "unpacked/.palace" / link).symlink_to(outside / ".palace" / link)
    with Palace(tmp_path / "unpacked") as palace, pytest.raises(PalaceError, match="symlink"):
        palace.check()
        palace.recall(OUTSIDE)


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE files SET path = '../outside/lib.py'; UPDATE stamps SET path = '../outside/lib.py'",
        "DROP TABLE meta; CREATE VIEW meta AS WITH RECURSIVE n(key, value) AS"
        " (SELECT 1, 1 UNION ALL SELECT key + 1, 1 FROM n) SELECT * FROM n",
    ],
    ids=["a path outside", "an endless view"],
)
def test_a_planted_index_is_replaced(repo, outside, script):
    repo.write("lib.py", (outside / "lib.py").read_bytes())
    with Palace(repo.root) as palace:
        palace.scan()
        with closing(sqlite3.connect(repo.root / ".palace/index/index.db")) as connection:
            connection.executescript(script)
        assert [hit["path"] for hit in palace.explore(OUTSIDE)["results"]] == ["lib.py"]


def test_git_is_not_led_to_another_working_tree(repo, outside):
    repo.write("own.py", "def own(): pass\n")
    repo.commit()
    repo.write("new.py", "def new(): pass\n")
    repo.git("config", "core.worktree", str(outside))
    assert [change["path"] for change in repo.json("ci", "signal", "--diff", "HEAD")["changes"]] == ["new.py"]


@pytest.mark.skipif(os.name != "posix", reason="plants a shell script")
def test_the_real_git_is_used_when_the_path_starts_with_the_current_folder(repo, outside, monkeypatch):
    repo.write("git", f"#!/bin/sh\ntouch {outside}/ran\n").chmod(0o755)
    repo.write(".palace/palace.jsonc", '{"guardrails": {"readOnlyGlobs": ["git"]}}')
    repo.commit()
    repo.write(".palace/palace.jsonc", "{}")
    repo.write("git", f"#!/bin/sh\ntouch {outside}/ran # edited\n")
    monkeypatch.setenv("PATH", ".", prepend=os.pathsep)
    for folder in (repo, Repo(outside)):
        report = folder.json("ci", "verify", "--diff", "HEAD", "--root", str(repo.root), code=1)
        assert [violation["path"] for violation in report["violations"]] == ["git"]
    assert not (outside / "ran").exists()


def test_the_newer_commands_keep_to_the_project(repo, outside, monkeypatch, tmp_path):
    scratch_home(tmp_path, monkeypatch)
    before = files_in(outside)
    for link in (".mcp.json", "CLAUDE.md", "memory.jsonl", "map.html"):
        (repo.root / link).symlink_to(outside / "note.md")
    (repo.root / ".claude").symlink_to(outside)
    assert "symlink" in repo.palace("install", "claude-code", code=2).stdout
    assert "not an earlier export" in repo.palace("export", "memory.jsonl", code=2).stderr
    repo.palace("map", "--output", "map.html")
    assert not (repo.root / "map.html").is_symlink()
    repo.palace("export", "--", "--personal")
    assert (repo.root / "--personal").is_file()
    event = {"session_id": "--root", "cwd": str(repo.root), "tool_input": {"file_path": "../outside/lib.py"}}
    hooked = repo.palace("hook", "pre-edit", stdin=json.dumps(event))
    assert (hooked.stdout, "is outside" in hooked.stderr) == ("", True)
    repo.palace("team", "token", "ada")
    assert ".." in repo.palace("team", "grant", "ada", "/project/../code", "read", code=2).stderr
    assert files_in(outside) == before
