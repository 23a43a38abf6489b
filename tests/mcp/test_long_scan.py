"""A call doesn't wait out a long scan: it says how far the scan is, and the scan goes on."""

import os
import re
import sys
import threading
import time
from contextlib import closing, suppress

import pytest
from mcp import StdioServerParameters
from mcp.client.stdio import stdio_client

from palace.errors import BusyError, PalaceError
from palace.index import background, database
from palace.workspace.waiting import Patience, waiting
from palace.workspace.workspace import Workspace
from support.server import connected_by

HASTY_SERVER = """
import sys
import palace.index.background, palace.mcp.server.app
from palace.cli import main

palace.mcp.server.app.SCAN_SECONDS = palace.index.background.LEAST_SECONDS = 0
palace.index.background.NEAR_SECONDS = palace.index.background.UNKNOWN_SECONDS = 0
sys.exit(main())
"""


def hasty_server(repo):
    arguments = ["-P", "-c", HASTY_SERVER, "serve", "--root", str(repo.root)]
    program = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    return connected_by(stdio_client(program, errlog=sys.__stderr__))


def call_until_answered(server, query):
    """Return what each call said. The last is the answer."""
    said, deadline = [], time.monotonic() + 100
    while time.monotonic() < deadline:
        result = server.portal.call(server.client.call_tool, "explore", {"query": query})
        said.append(result.content[0].text)
        if not result.is_error:
            return said
        assert "call again" in said[-1]
    raise AssertionError(said[-1])


@pytest.mark.slow
def test_calls_count_the_files_until_the_scan_is_done(repo):
    source = "".join(f"def total_{number}(cart):\n    return cart.sum({number})\n" for number in range(150))
    for number in range(200):
        repo.write(f"shop/part_{number}.py", f"# {number}\n{source}")
    with hasty_server(repo) as server:
        assert "isn't ready yet" in server.error("explore", query="total")
        repo.write("late.py", "def zeppelin():\n    pass\n")
        *waits, answer = call_until_answered(server, "zeppelin")
    assert any(re.search(r"has read \d+ of 20[01] files", text) for text in waits)
    assert "late.py" in answer


def test_memory_works_while_the_scan_is_held_up(shop):
    workspace = Workspace.open(shop.root)
    workspace.ensure_generated(workspace.index_dir)
    with hasty_server(shop) as server:
        with closing(database.connect(workspace.index_dir)) as connection, database.writing(connection):
            assert "call again" in server.error("explore", query="total")
            server.call("store", content="Zeppelins are billed by the hour.")
            assert "billed by the hour" in server.call("recall", query="zeppelins")
        assert ".py" in call_until_answered(server, "total")[-1]


def test_the_next_caller_hears_why_abandoned_work_failed(repo, monkeypatch):
    monkeypatch.setattr(background, "UNKNOWN_SECONDS", 0)
    monkeypatch.setattr(background, "LEAST_SECONDS", 0)
    workspace, go_on = Workspace.open(repo.root), threading.Event()
    runner = background.Background(workspace, "A scan is running.")

    def fail(_progress):
        go_on.wait()
        workspace.warn("A file was unreadable.")
        raise PalaceError("The disk is full.")

    with waiting(Patience(scan_deadline=0)), pytest.raises(BusyError, match="A scan is running"):
        runner.run(fail, None)
    go_on.set()
    with waiting(Patience(scan_deadline=time.monotonic() + 60)):
        with pytest.raises(PalaceError, match="disk is full"):
            runner.run(lambda _: None, None)
        runner.run(lambda _: workspace.warn("It ran."), None)
    assert workspace.warnings == ["A file was unreadable.", "It ran."]


@pytest.mark.parametrize(("done", "is_sent_away"), [(900_000, False), (1, True)])
def test_only_a_scan_that_is_far_from_done_sends_a_caller_away(repo, monkeypatch, done, is_sent_away):
    monkeypatch.setattr(background, "LEAST_SECONDS", 0)
    runner, ended = background.Background(Workspace.open(repo.root), "A scan is running."), []

    def scan(progress):
        time.sleep(0.01)
        progress(done, 1_000_000)
        time.sleep(0.5)
        ended.append(True)

    with waiting(Patience(scan_deadline=0)), suppress(BusyError):
        runner.run(scan, None)
    assert ended == ([] if is_sent_away else [True])
