"""Kill scans. The index must then be the old one or the new, and the next scan must be right.

    python scripts/kill_scans.py [KILLS] [FILES]

Half of the kills come at a moment in time. The others come just before a step: an SQL statement, or a change
to a file or folder. Both are spread evenly over first scans, full ones and updates.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, product
from pathlib import Path

from palace import Palace

# The real program, which counts its steps and dies at the chosen one without tidying anything.
PROGRAM = """
import os, signal, sqlite3, sys
from palace.cli import main

last, steps, program, connect = int(sys.argv.pop(1)), 0, os.getpid(), sqlite3.connect

def step(*_):
    global steps
    steps += 1
    if steps == last and os.getpid() == program:
        os.kill(program, getattr(signal, "SIGKILL", signal.SIGTERM))

def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(step)
    return connection

sqlite3.connect = traced
sys.addaudithook(lambda event, _: event in ("os.mkdir", "os.rename", "os.remove") and step())
main()
print(steps, file=sys.stderr)
"""
SCANS = ("update", "first", "full")


def rewrite(root: Path, files: int, version: int) -> None:
    for number in range(files):
        functions = (f"def step_{number}_{n}(cart):\n    return cart.sum({version})\n" for n in range(50))
        (root / f"part_{number}.py").write_bytes(f"{''.join(functions)}version_{version} = 1\n".encode())


def run_scan(root: Path, kind: str, last_step: int = 0, seconds: float | None = None) -> int | None:
    """How many steps it took, or None if it was killed."""
    if kind == "first":
        shutil.rmtree(root / ".palace", ignore_errors=True)
    command = [sys.executable, "-P", "-c", PROGRAM, str(last_step), "scan", *["--full"] * (kind == "full")]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as scan:
        try:
            said = scan.communicate(timeout=seconds)[1]
        except subprocess.TimeoutExpired:
            scan.kill()
            return None
    return int(said) if scan.returncode == 0 else None


def problem_after(root: Path, old: str | None, files: int, version: int) -> tuple[str, str]:
    """The new scan's id, and what is wrong, if anything."""
    with Palace(root) as palace:
        left, report = palace.check().get("scanId"), palace.scan()
        found = palace.explore(f"version_{version}")["results"]
    untracked = subprocess.check_output(["git", "status", "--porcelain", ".palace"], cwd=root)
    is_right = left in (old, report["scanId"]) and report["symbolCount"] == 51 * files and found
    return report["scanId"], "" if is_right and not untracked else f"left {left}, then {json.dumps(report)}"


def trial(root: Path, kills: int, files: int) -> list[str]:
    """What went wrong."""
    subprocess.run(["git", "init", "-q", root], check=True)
    rewrite(root, files, 0)
    started = time.monotonic()
    steps = run_scan(root, "first")
    assert steps, "a scan fails even when it is left alone"
    seconds, problems, finished = time.monotonic() - started, [], 0
    old, _ = problem_after(root, None, files, 0)
    for kill, (kind, by_step) in zip(range(1, kills + 1), cycle(product(SCANS, (True, False))), strict=False):
        rewrite(root, files, kill)
        share = (kill - 0.5) / kills
        when = (1 + int(steps * share), None) if by_step else (0, seconds * share)
        finished += run_scan(root, kind, *when) is not None
        old, problem = problem_after(root, None if kind == "first" else old, files, kill)
        problems += [f"kill {kill}, of a {kind} scan, {problem}"] * bool(problem)
    print(f"{kills - finished} scans were killed, and {finished} finished first. A scan has {steps} steps.")
    return problems


def main(kills: int = 300, files: int = 10) -> None:
    with tempfile.TemporaryDirectory() as folder:
        problems = trial(Path(folder, "repo"), kills, files)
    print(*problems, f"{len(problems)} problems.", sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
