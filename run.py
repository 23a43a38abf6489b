"""Run a program from this checkout's own environment, setting that up first when needed.

python3 run.py palace explore "where are secrets masked" --full
python3 run.py pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
ENVIRONMENT = CHECKOUT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up(extras: str) -> None:
    recipe = (CHECKOUT / "pyproject.toml").read_bytes() + os.fsencode(CHECKOUT)
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}{extras}"
    if stamp.exists():
        return
    print(f"Installing Palace into {ENVIRONMENT}, which can take a few minutes ...", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")) and subprocess.call([sys.executable, "-m", "venv", ENVIRONMENT]):
        sys.exit("Could not make a virtual environment. On Debian and Ubuntu, install python3-venv.")
    install = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    done = subprocess.run(install, cwd=CHECKOUT, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:  # Even with --quiet, pip prints warnings and notices when it succeeds.
        sys.stderr.buffer.write(done.stdout + done.stderr)
        sys.exit("Could not install Palace's dependencies; pip's message above says why.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if not arguments:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python meets first
        sys.exit("Palace needs Python 3.11 or newer. Run this with a newer one.")
    set_up("" if arguments[0] == "palace" else "[dev]")
    environment = {**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"}
    try:
        return subprocess.call([str(PROGRAMS / arguments[0]), *arguments[1:]], env=environment)
    except FileNotFoundError:
        sys.exit(f"There is no program called {arguments[0]} in {PROGRAMS}. Try palace or pytest.")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
