"""Kill scans at random moments. Each must leave the old index or the new, and the next scan must be right.

python scripts/kill_scans.py [KILLS] [FILES]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PALACE = [sys.executable, "-P", "-m", "palace"]


def ask(root: Path, *arguments: str) -> dict[str, object]:
    done = subprocess.run([*PALACE, *arguments, "--json"], cwd=root, capture_output=True, check=False)
    return json.loads(done.stdout or b"{}")


def rewrite(root: Path, files: int, version: int) -> None:
    for number in range(files):
        functions = (f"def step_{number}_{n}(cart):\n    return cart.sum({version})\n" for n in range(50))
        (root / f"part_{number}.py").write_text("".join(functions) + f"version_{version} = 1\n")


def trial(root: Path, kills: int, files: int) -> list[str]:
    """What went wrong."""
    subprocess.run(["git", "init", "-q", root], check=True)
    rewrite(root, files, 0)
    started = time.monotonic()
    old, problems = ask(root, "scan")["scanId"], []
    seconds, chance = time.monotonic() - started, random.Random(0)
    for kill in range(1, kills + 1):
        rewrite(root, files, kill)
        command = [*PALACE, "scan", *["--full"] * (kill % 2)]
        with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL) as scan:
            time.sleep(seconds * (kill - chance.random()) / kills)
            scan.kill()
        left, report = ask(root, "check").get("scanId"), ask(root, "scan")
        found = ask(root, "explore", f"version_{kill}").get("results")
        if left not in (old, report.get("scanId")) or report.get("symbolCount") != 51 * files or not found:
            problems.append(f"kill {kill} left {left}, and the next scan gave {report}")
        old = report.get("scanId")
    return problems


def main(kills: int = 50, files: int = 300) -> None:
    with tempfile.TemporaryDirectory() as folder:
        problems = trial(Path(folder, "repo"), kills, files)
    print(*problems, f"{kills} kills, {len(problems)} problems.", sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
