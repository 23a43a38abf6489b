"""What goes wrong around the program: kills, disks, missing tools and empty projects."""

import json
import os
import runpy
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from support.repo import PALACE, Repo

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")
KILLS = Path(__file__).parents[2] / "scripts" / "kill_scans.py"


def failing(repo, prelude, *arguments):
    """The real program, after some code that spoils its surroundings."""
    program = f"import os, sys\n{prelude}\nfrom palace.cli import main\nsys.exit(main())"
    command = [sys.executable, "-P", "-c", program, *arguments]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr
    assert "bug in Palace" not in done.stderr
    return done


def test_a_killed_scan_leaves_the_old_index_or_the_new(tmp_path):
    assert runpy.run_path(str(KILLS))["trial"](tmp_path / "repo", kills=2, files=10) == []


@posix_only
def test_a_full_disk_is_named_and_loses_nothing(shop):
    shop.palace("store", "Kept from before")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))"
    for arguments in (["scan"], ["store", "word " * 15_000]):
        done = failing(shop, full, *arguments)
        assert (done.returncode, "disk has space" in done.stderr) == (2, True), done.stderr
    assert [note["content"] for note in shop.json("recall")["records"]] == ["Kept from before"]
    assert shop.json("scan")["fileCount"] == 11


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's capabilities")
def test_a_read_only_folder_is_answered_from_an_index_in_the_users_cache(shop, monkeypatch):
    # Root may write anywhere, unless the programs that it starts lose that capability (number 1).
    drop = f"import ctypes; ctypes.CDLL(None).prctl(24, 1); os.execv(sys.executable, {PALACE} + sys.argv[1:])"
    shop.palace("store", "Tokens last an hour", "--path", "shop/auth/tokens.py")
    subprocess.run(["chmod", "-R", "a-w", shop.root], check=True)
    try:
        pack = failing(shop, drop, "explore", "make_token", "--full", "--json")
        refused = failing(shop, drop, "store", "A note")
        monkeypatch.setenv("PALACE_HOME", str(shop.root / "home"))
        homeless = failing(shop, drop, "explore", "login")
    finally:
        subprocess.run(["chmod", "-R", "u+w", shop.root], check=True)
    assert json.loads(pack.stdout)["files"][0]["path"] == "shop/auth/tokens.py"
    assert "Tokens last an hour" in pack.stdout
    assert "pack was not saved" in pack.stderr
    assert (refused.returncode, "can be written" in refused.stderr) == (2, True)
    assert (homeless.returncode, "Set PALACE_HOME" in homeless.stderr) == (2, True)


@posix_only
def test_ctrl_c_during_a_scan_is_quiet_and_leaves_no_half_index(shop):
    interrupt = (
        "import signal; from palace.index.scan.update import Scan\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "Scan._summarise = lambda *_, **__: signal.raise_signal(signal.SIGINT)"
    )
    done = failing(shop, interrupt, "scan")
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")
    assert shop.json("scan")["updatedCount"] == 11


def test_a_truncated_index_is_rebuilt(shop):
    shop.palace("scan")
    index = shop.root / ".palace/index/index.db"
    index.write_bytes(index.read_bytes()[: index.stat().st_size // 2])
    shop.palace("check", code=1)
    assert shop.json("explore", "make_token")["results"][0]["path"] == "shop/auth/tokens.py"


def test_damaged_memory_is_never_overwritten_and_doctor_says_how_to_recover(shop):
    shop.palace("store", "A note")
    memory = shop.root / ".git/palace/memory.db"
    damaged = memory.read_bytes()[:5000]
    memory.write_bytes(damaged)
    assert "left as it is" in shop.palace("store", "Another", code=2).stderr
    assert "Memory is unavailable" in shop.palace("explore", "login", "--full").stderr
    assert "palace import" in shop.palace("doctor", code=2).stdout
    assert memory.read_bytes() == damaged


def test_doctor_finds_damage_that_queries_pass_by(shop):
    shop.palace("store", "A note")
    memory = shop.root / ".git/palace/memory.db"
    with closing(sqlite3.connect(memory)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'revisions'").fetchone()
    with memory.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert "palace import" in shop.palace("doctor", code=2).stdout


def test_without_git_on_the_path_only_ranges_fail(shop, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert shop.json("explore", "make_token", "--full")["files"][0]["path"] == "shop/auth/tokens.py"
    assert shop.json("explore", "--impact", "shop/auth/login.py")["tests"] == ["tests/test_basket.py"]
    shop.palace("store", "A note", "--path", "web/rate.ts")
    assert "git" in shop.palace("ci", "signal", "--diff", "HEAD", code=2).stderr


@pytest.mark.parametrize("has_git", [True, False], ids=["no commit", "empty folder"])
def test_a_project_with_nothing_in_it(repo, has_git):
    if not has_git:
        shutil.rmtree(repo.root / ".git")
    assert repo.json("explore", "anything", "--full")["files"] == []
    assert repo.json("check")["fresh"]
    assert repo.json("map")["rooms"] == []
    assert repo.json("brief")["notes"] == []
    assert "error: " in repo.palace("ci", "signal", "--diff", "HEAD~1..HEAD", code=2).stderr


def test_a_locale_that_is_not_utf8(tmp_path, monkeypatch):
    repo = Repo.create(tmp_path / "café")
    repo.write("账单/año.py", "def invoice():\n    return '退款'\n")
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    assert repo.json("explore", "退款")["results"][0]["path"] == "账单/año.py"
    assert repo.json("store", "Счета в центах", "--path", "账单/año.py")["anchor"] == "current"
    assert repo.json("recall", "счета")["records"][0]["content"] == "Счета в центах"


def test_requests_that_were_piped_in_are_answered_before_the_server_leaves(shop):
    shop.palace("scan")
    client = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "explore", "arguments": {"query": "login"}}},
    ]
    done = shop.palace("serve", stdin="".join(json.dumps({"jsonrpc": "2.0", **m}) + "\n" for m in messages))
    assert "def login" in json.loads(done.stdout.splitlines()[-1])["result"]["content"][0]["text"]
