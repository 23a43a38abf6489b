"""The harness for trials with a coding agent, on a repository far too small for a real one."""

import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

TRIAL = Path(__file__).parents[1] / "benchmarks" / "trial.py"
LOGIN = "shop/auth/login.py"


def trial(*words, code=0):
    command = [sys.executable, TRIAL, *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == code, done.stderr
    return (done.stderr if code else done.stdout).removesuffix("\n")


@pytest.fixture
def start(shop, tmp_path):
    cases = tmp_path / "cases.jsonl"
    case = {"corpus": str(shop.root), "gold": [LOGIN], "lines": {LOGIN: [8]}}
    cases.write_text("".join(json.dumps(case | {"query": f"Report {n}"}) + "\n" for n in range(4)))

    def started(name, tools, *more):
        trial("start", cases, "--seed", 1, "--count", 2, "--out", tmp_path / name, "--tools", tools, *more)
        return tmp_path / name

    return started


def test_both_arms_get_the_same_tasks_and_no_answers(start):
    def drawn(folder):
        text = (folder / "trial.json").read_text()
        assert LOGIN not in text
        return [task["query"] for task in json.loads(text)["tasks"]]

    first = start("a", "grep")
    assert drawn(first) == drawn(start("b", "palace"))
    assert len({*drawn(first), *drawn(start("c", "grep", "--exclude", first))}) == 4
    assert "only `rg` and `read`" in trial("tool", first, 1, "explore", "{}", code=1)


@pytest.mark.skipif(not shutil.which("rg"), reason="ripgrep is not installed")
def test_ripgrep_gets_its_flags_and_is_counted(start):
    folder = start("a", "grep")
    found = trial("rg", folder, 1, "-l", "--", "wrong password")
    assert Path(found) == Path(LOGIN)
    assert json.loads(trial("report", folder))["characters"] == len(found)


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="the harness needs Unix sockets")
def test_one_server_lasts_for_a_task_and_every_call_is_counted(start):
    folder = start("a", "palace")
    try:
        assert "explore_context" in trial("task", folder, 1)
        outputs = [
            trial("tool", folder, 1, "explore_symbol", '{"name": "login"}'),
            trial("tool", folder, 1, "explore_context", '{"goal": "login wrong password"}'),
            trial("read", folder, 1, LOGIN, 8, 8),
        ]
    finally:
        trial("answer", folder, 1, f"{LOGIN}:8")
    assert ["return make_token(user)" in output for output in outputs] == [True, False, False]
    assert outputs[2].startswith("8\t        raise PermissionError")
    assert not list(folder.glob("*.socket"))
    assert "explore_context" not in trial("task", folder, 2)
    assert "already answered" in trial("read", folder, 1, LOGIN, code=1)
    trial("answer", folder, 2, "README.md:1", f"{LOGIN}:90")
    totals = json.loads(trial("report", folder))
    assert totals.pop("introduction") > 1000
    assert totals == {
        "tools": "palace",
        "tasks": 2,
        "answered": 2,
        "first file right": 1,
        "near a changed line": 1,
        "calls": 3,
        "characters": sum(map(len, outputs)),
    }
