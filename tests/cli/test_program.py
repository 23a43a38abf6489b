"""What holds for every command: flags, streams and exit codes."""

import os
import signal
import subprocess
import sys

import pytest

from palace.cli.table import COMMANDS, build
from palace.version import __version__
from support.repo import PALACE, Repo


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_described(name):
    command = build(name)
    assert command.help
    assert [parameter.name for parameter in command.params if not parameter.help] == []


def test_help_and_version(repo):
    assert repo.palace("--version").stdout == f"palace {__version__}\n"
    assert all(name.split()[0] in repo.palace().stdout for name in ["explore", "ci verify"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("scna", "Did you mean 'scan'"),
        ("explore", "Say what to look for"),
        ("explore cart --diff HEAD", "--diff can't be used without --full"),
        ("explore cart --full --limit 3", "--limit can't be used with --full"),
        ("explore cart --rooms", "QUERY can't be used with --rooms"),
        ("explore cart --limit 0", "--limit"),
        ("explore cart --full --format yaml", "markdown"),
        ("check --fast --strict", "--fast can't be used with --strict"),
        ("check pack.json", "FILE can't be used without --pack"),
        ("ci signal --diff HEAD --format markdown --json", "--json can't be used"),
        ("status --root nowhere", "nowhere"),
        ("serve --tools nothing", "Choose from: "),
    ],
)
def test_mistakes_are_explained(repo, arguments, message):
    done = repo.palace(*arguments.split(), code=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_shared_flags_work_before_and_after_the_command(repo, tmp_path):
    elsewhere = Repo.create(tmp_path / "elsewhere")
    before = elsewhere.palace("--json", "--root", str(repo.root), "status").stdout
    assert before == elsewhere.palace("status", f"--root={repo.root}", "--json").stdout
    assert str(repo.root) in before


def test_output_is_utf8_in_any_locale(repo, monkeypatch):
    repo.write("账单/año nuevo.py", "def refund():\n    pass\n")
    for name, value in {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}.items():
        monkeypatch.setenv(name, value)
    assert "账单/año nuevo.py" in repo.palace("explore", "refund").stdout


def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PALACE, "check"], cwd=repo.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_is_quiet(repo):
    with subprocess.Popen(
        [*PALACE, "explore", "-"],
        cwd=repo.root,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # More than a pipe holds, so the write ends only once the program is reading.
        process.stdin.write(b"cart " * 100_000)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=20)
    assert (process.returncode, errors) == (130, b"")


def on_a_terminal(repo: Repo, *arguments: str) -> str:
    screen, terminal = pytest.importorskip("pty").openpty()
    shown = b""
    with subprocess.Popen([*PALACE, *arguments], cwd=repo.root, stdout=terminal, stderr=terminal):
        os.close(terminal)
        try:
            while chunk := os.read(screen, 4096):
                shown += chunk
        except OSError:
            pass  # How Linux says that the other end has closed.
    os.close(screen)
    return shown.decode()


def test_a_terminal_gets_colour_and_a_bar_for_a_long_scan_only(repo, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for number in range(250):
        repo.write(f"notes/{number}.txt", f"note {number}\n")
    assert "Scanning" in on_a_terminal(repo, "scan")
    again = on_a_terminal(repo, "scan")
    assert "Scanning" not in again and "\x1b[" in again
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in on_a_terminal(repo, "scan")
    assert repo.palace("scan", "--full").stderr == ""


def test_check_loads_no_slow_library(repo, monkeypatch):
    repo.write("cart.py", "def total():\n    pass\n")
    repo.palace("scan")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    loaded = {line.rpartition("|")[2].strip() for line in repo.palace("check").stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"rich", "git", "mcp", "pydantic", "tree_sitter"}


def test_ordinary_values_do_not_load_pydantic(repo, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    flags = ["--full", "--max-tokens", "900", "--format", "markdown", "--root", "."]
    assert "pydantic" not in repo.palace("explore", "cart", "total", *flags).stderr
