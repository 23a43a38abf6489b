"""Install Palace outside the checkout, from a wheel and from a git URL, and run its main job with each."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SAMPLES = {
    "auth.py": "def check_auth(user):\n    return user.active\n",
    "auth.ts": "export const checkAuth = (user: User) => user.active\n",
}


def run_main_job(programs: Path, project: Path) -> None:
    project.mkdir()
    for name, text in SAMPLES.items():
        (project / name).write_text(text)
    command = [str(programs / "palace"), "explore", "Fix auth bug", "--full", "--json"]
    pack = json.loads(subprocess.check_output(command, cwd=project))
    symbols = {excerpt["symbol"] for file in pack["files"] for excerpt in file["excerpts"]}
    if symbols != {"check_auth", "checkAuth"}:
        sys.exit(f"The installed program packed {symbols}.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        subprocess.run([sys.executable, "-m", "build", "-q", "--wheel", "-o", scratch, CHECKOUT], check=True)
        venv.create(scratch / "env", with_pip=True)
        programs = scratch / "env" / ("Scripts" if os.name == "nt" else "bin")
        pip = [str(programs / "python"), "-m", "pip", "--quiet"]
        sources = {"wheel": str(next(scratch.glob("*.whl"))), "git": f"git+{CHECKOUT.as_uri()}"}
        for name, source in sources.items():
            subprocess.run([*pip, "install", source], check=True)
            run_main_job(programs, scratch / name)
            subprocess.run([*pip, "uninstall", "--yes", "code-palace"], check=True)
            print(f"Installed from {name}: the main job works.")


if __name__ == "__main__":
    main()
