"""Install Palace outside the checkout, from a wheel and from a git URL, and run its main job with each."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
MAX_MEGABYTES = 170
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


def check_size(environment: Path) -> None:
    """Of all that the default install puts in an environment, with pip's own 20 MB or so."""
    files = [file for file in environment.rglob("*") if file.is_file() and not file.is_symlink()]
    megabytes = sum(file.stat().st_size for file in files if "lib64" not in file.parts) / 1e6
    print(f"The environment takes {megabytes:.0f} MB.")
    if megabytes > MAX_MEGABYTES or any({"lancedb", "onnxruntime"} & set(file.parts) for file in files):
        sys.exit(f"The default install must stay under {MAX_MEGABYTES} MB, without LanceDB or ONNX.")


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
            check_size(scratch / "env")
            subprocess.run([*pip, "uninstall", "--yes", "code-palace"], check=True)
            print(f"Installed from {name}: the main job works.")


if __name__ == "__main__":
    main()
