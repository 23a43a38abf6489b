"""The real program on a machine that pauses it, kills it, lacks a library or a resource, or holds a lock."""

import gc
import itertools
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from palace.index.snapshot import _ScanCaches
from palace.memory.storage.locations import project_file
from palace.workspace.workspace import Workspace
from support.long_run import varied_calls
from support.repo import Repo
from support.server import serve

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="the signals are POSIX's")]

SHORT_LIMITS = """
import sys
from palace.index.scan import launch
from palace.workspace import sqlite_locks, waiting
launch.PARSE_SECONDS, waiting.NOTICE_SECONDS = 1.0, 0.1
sqlite_locks.STALLED_SECONDS, sqlite_locks._HEARTBEAT_SECONDS = 0.4, 0.02
"""
WORKER = """
import ctypes, errno, os, signal
from palace.index.scan import indexer, worker
from palace.workspace.files import reading
from palace_scanners import formats
def fail(error): raise error
def before(module, name, applies, act):
    real = getattr(module, name)
    setattr(module, name, lambda *given: (applies(*given) and act(), real(*given))[1])
def on_parse(act): before(formats, "extract", lambda _, text, __: "def till" in text, act)
{fault}
worker.main()
"""
PASSING = {
    "killed": "on_parse(lambda: os.kill(os.getpid(), signal.SIGKILL))",
    "no memory": "on_parse(lambda: fail(MemoryError()))",
    "crashing wheel": "before(formats, 'extract', lambda *_: True, lambda: ctypes.string_at(0))",
    "read error": "before(reading, 'open_inside', lambda *_: True, lambda: fail(OSError(errno.EIO, '')))",
}


@pytest.fixture
def till(repo: Repo) -> Repo:
    repo.write("till.py", "def till(): return price()\n")
    return repo


def start(repo, *arguments, fault="", setup=""):
    worker = f"(sys.executable, '-P', '-c', {WORKER.format(fault=fault)!r})"
    main = "from palace.cli import main; sys.exit(main())"
    program = f"{SHORT_LIMITS}launch.WORKER_COMMAND = {worker}\n{setup}\n{main}"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program, *arguments],
        cwd=repo.root,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    )


def finish(process, code=0):
    out, errors = process.communicate(timeout=60)
    assert process.returncode == code and "Traceback" not in errors and "bug in" not in errors, errors
    return out, errors


def assert_stale_and_then_healed(repo):
    assert [change["path"] for change in repo.json("check", code=1)["changes"]] == ["till.py"]
    report = repo.json("scan")
    assert (report["symbolCount"], report["skipped"], report["unparsed"]) == (1, [], [])


@contextmanager
def locked(file):
    with closing(sqlite3.connect(file, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        yield


def test_a_scan_that_is_stopped_and_continued_loses_nothing(till, tmp_path):
    marks = tmp_path / "marks"
    mark = f"print('.', end='', file=open({str(marks)!r}, 'a'), flush=True)"
    stop = f"on_parse(lambda: ({mark}, os.killpg(0, signal.SIGSTOP)))"
    scan = start(till, "scan", "--json", fault=stop)
    os.waitpid(scan.pid, os.WUNTRACED)
    try:
        _, errors = finish(start(till, "explore", "till"), code=2)
        time.sleep(0.7)  # with the wait above, the pause is longer than the parse limit
    finally:
        os.killpg(scan.pid, signal.SIGCONT)
    assert "Waiting for another process, which has locked the index" in errors
    assert "Continue or end that process" in errors
    assert (json.loads(finish(scan)[0])["symbolCount"], marks.read_text()) == (1, ".")


def test_a_slow_scan_is_waited_for(till, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    slow = start(till, "scan", fault=f"on_parse(lambda: open({str(pipe)!r}).read())")
    with pipe.open("w"):
        waiter = start(till, "explore", "till", setup="waiting.NOTICE_SECONDS = 0.8")
        assert "Waiting for another process" in waiter.stderr.readline()
    assert "till.py" in finish(waiter)[0]
    finish(slow)


def test_a_broken_wheel_is_named_and_its_repair_is_noticed(till, tmp_path, monkeypatch):
    (tmp_path / "tree_sitter_python.py").write_text("raise ImportError('file too short')")
    with monkeypatch.context() as broken:
        broken.setenv("PYTHONPATH", str(tmp_path))
        answer = till.palace("explore", "price")
    assert "till.py" in answer.stdout
    assert "tree_sitter_python can't be loaded (file too short). Reinstall Palace." in answer.stderr
    assert_stale_and_then_healed(till)


@pytest.mark.parametrize("failure", PASSING)
def test_a_failure_of_the_machine_is_not_held_against_the_file(till, failure):
    assert "Symbols are missing for till.py" in finish(start(till, "scan", fault=PASSING[failure]))[1]
    assert_stale_and_then_healed(till)


def test_a_scan_on_a_full_disk_keeps_nothing(till):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))"
    assert "Check that the disk has space" in finish(start(till, "scan", setup=full), code=2)[1]
    assert_stale_and_then_healed(till)


def test_an_unparsable_file_is_text_with_uses_and_an_excluded_one_is_counted(till):
    till.write("prices.py", "def price(): pass\n")
    till.write("old/legacy.py", "price()\n")
    till.write(".palace/palace.jsonc", '{"exclude": ["old/**"]}')
    out, _ = finish(start(till, "scan", fault="on_parse(lambda: ctypes.string_at(0))"))
    assert "Indexed 1 file as text only" in out and "parser crashed: till.py" in out
    assert till.json("check")["fresh"]
    with serve(till) as server:
        assert server.json("explore", query="till")["results"][0]["path"] == "till.py"
        assert "till.py" in server.call("explore_uses", symbol="price")
        assert server.json("explore_uses", symbol="price")["unsearched"] == 1
        assert server.json("explore", query="price", match="exact")["unsearched"] == 1


def test_a_held_history_or_memory_is_named_and_a_hook_still_guards(till):
    till.write(".palace/palace.jsonc", '{"guardrails": {"readOnlyGlobs": ["till.py"]}}')
    till.commit()
    till.palace("scan")
    till.palace("store", "The till rounds down")
    till.commit()

    def hook(path):
        message = {"session_id": "s", "cwd": str(till.root), "tool_input": {"file_path": path}}
        return till.palace("hook", "pre-edit", stdin=json.dumps(message))

    workspace = Workspace.open(till.root)
    with locked(workspace.index_dir / "history.db"), locked(project_file(workspace)):
        scan, store = start(till, "scan"), start(till, "store", "The till rounds up")
        assert "which has locked the history" in finish(scan)[1]
        assert "which has locked the memory" in finish(store, code=2)[1]
        assert json.loads(hook("till.py").stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
        # Only a wait that was cut short ends with this message.
        assert "Nothing was changed; try again." in hook("other.py").stderr


def test_a_server_keeps_the_caches_of_one_scan_however_many_edits_it_sees(shop, tools):
    def caches():
        return sum(type(each) is _ScanCaches for each in gc.get_objects())

    calls = (call for call in varied_calls(shop.root) if call[0] in ("explore_uses", "explore_callers"))
    next(calls)  # the generator opens the index too
    gc.collect()
    before = caches()
    gc.disable()  # they must go at once, and not with a collection that may be hours away
    try:
        for tool, arguments in itertools.islice(calls, 14):
            tools.call(tool, **arguments)
        assert caches() == before + 1
    finally:
        gc.enable()
