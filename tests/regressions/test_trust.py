"""A repository can't make Palace run or read anything outside itself, and arguments stay data."""

import json
import os

import pytest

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
