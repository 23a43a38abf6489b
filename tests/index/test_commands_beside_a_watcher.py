"""A command asks a running server or `palace watch` instead of sweeping, and is never stale for it."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from palace.index.watch import channel
from palace.index.watch.reply import reply_from_watcher
from palace.index.watch.watcher import Watcher
from palace.project import Project
from palace.workspace.workspace import Workspace
from support.repo import PALACE
from support.server import serve

pytestmark = pytest.mark.skipif(not channel.IS_AVAILABLE, reason="needs abstract sockets")

# The real program, which says when it has git list the files. It is patient, as a busy machine is no failure.
TELLING = """
import os, sys
import palace.index.watch.reply
from palace.cli import main

palace.index.watch.reply.WAIT_SECONDS = 30

def tell(event, arguments):
    if event == "subprocess.Popen" and "-co" in arguments[1]:
        os.write(2, b"SWEPT")

sys.addaudithook(tell)
sys.exit(main())
"""


def run(repo, *arguments, **variables):
    """Return a command's document, and whether it swept."""
    command = [sys.executable, "-P", "-c", TELLING, *arguments, "--json"]
    done = subprocess.run(command, cwd=repo.root, env=os.environ | variables, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return json.loads(done.stdout), "SWEPT" in done.stderr


def wait_for_replies(repo):
    deadline = time.monotonic() + 30
    while True:
        with reply_from_watcher(Workspace.open(repo.root)) as reply:
            if reply:
                return
        assert time.monotonic() < deadline, "nothing replies"
        time.sleep(0.05)


@contextmanager
def sharing(repo):
    with Project(repo.root) as project:
        project.index.watch(Watcher(project.workspace))
        project.index.share()
        yield project


@pytest.fixture
def cart(repo):
    repo.write("cart.py", "def total():\n    pass\n")
    repo.commit()
    repo.palace("scan")
    return repo


def test_commands_beside_a_server_see_every_change_without_a_sweep(cart):
    with serve(cart) as server:
        wait_for_replies(cart)
        report, swept = run(cart, "check")
        assert (report["fresh"], swept) == (True, False)

        cart.write("cart.py", "def zeppelin():\n    pass\n")
        cart.write("new.py", "def airship():\n    pass\n")
        report, swept = run(cart, "check")
        changes = [(change["path"], change["status"]) for change in report["changes"]]
        assert (changes, swept) == ([("cart.py", "modified"), ("new.py", "added")], False)
        answer, swept = run(cart, "explore", "zeppelin")
        assert (answer["results"][0]["path"], swept) == ("cart.py", False)

        cart.write(".gitignore", "new.py\n")
        cart.write("data.py", b"\0\1\2")
        report, swept = run(cart, "scan")
        assert ([each["path"] for each in report["skipped"]], swept) == (["data.py"], False)
        assert report["scanId"] == run(cart, "scan", "--full")[0]["scanId"]
        assert "cart.py" in server.call("explore", query="zeppelin")


@pytest.mark.slow
def test_an_edit_just_before_the_question_is_always_seen(cart):
    with sharing(cart), Project(cart.root) as command:
        wait_for_replies(cart)
        for number in range(20):
            cart.write("cart.py", f"def total_{number:02}():\n    pass\n")
            assert command.index.inspect()[1].modified == ["cart.py"]
            assert command.index.refresh() == 1
            assert not command.index.inspect()[1].is_stale


def test_a_reply_vouches_for_one_scan_only(cart):
    with sharing(cart) as project:
        wait_for_replies(cart)
        key = project.index._key(project.index.read(lambda index: index.summary))
        with reply_from_watcher(project.workspace) as reply:
            assert reply.agrees_with(key)
            assert not reply.agrees_with(("another generation", key[1]))


def test_a_command_sweeps_if_it_is_strict_or_git_is_set_up_otherwise(cart, tmp_path):
    (tmp_path / "ignored").write_text("mine.py\n")
    (tmp_path / "config").write_text(f"[core]\nexcludesFile = {tmp_path / 'ignored'}\n")
    cart.write("mine.py", "")
    with sharing(cart):
        wait_for_replies(cart)
        assert run(cart, "check", "--strict")[1]
        report, swept = run(cart, "check", GIT_CONFIG_GLOBAL=str(tmp_path / "config"))
        assert (report["fresh"], swept) == (True, True)


@pytest.mark.slow
def test_a_stopped_or_killed_watcher_leaves_the_command_to_sweep(cart):
    with subprocess.Popen([*PALACE, "watch"], cwd=cart.root, stdout=subprocess.DEVNULL) as watcher:
        try:
            wait_for_replies(cart)
            watcher.send_signal(signal.SIGSTOP)
            cart.write("new.py", "")
            assert cart.json("check", code=1)["changes"] == [{"path": "new.py", "status": "added"}]
        finally:
            watcher.kill()
    assert run(cart, "check")[1]


def test_another_users_socket_is_not_asked(cart, monkeypatch):
    name = channel.address(cart.root)
    with socket.socket(socket.AF_UNIX) as listening:
        listening.bind(name)
        listening.listen()
        channel.ask(cart.root).connection.close()
        monkeypatch.setattr(channel, "address", lambda root: name)
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
        assert channel.ask(cart.root) is None


@pytest.mark.slow
def test_a_second_watcher_takes_over(cart):
    with sharing(cart) as first:
        wait_for_replies(cart)
        with sharing(cart):
            first.close()
            wait_for_replies(cart)
            assert run(cart, "check")[1] is False
