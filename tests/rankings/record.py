"""Runs the queries in queries.toml on three published packages, and records the top results.

python3 run.py python tests/rankings/record.py download   # fetch the packages into .cache/
python3 run.py python tests/rankings/record.py rewrite    # fetch them, and rewrite rankings.txt
"""

import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import tomllib
from pathlib import Path
from typing import Any
from unittest import mock

from palace import Palace

HERE = Path(__file__).parent
RANKINGS = HERE / "rankings.txt"
DOWNLOADS = HERE.parents[1] / ".cache" / "rankings"
PACKAGES = tomllib.loads((HERE / "queries.toml").read_text("utf-8"))["package"]
COMMAND = "python3 run.py python tests/rankings/record.py"
HEADER = f"""\
# The top five files for each query in queries.toml: score, path, and the symbols that are shown.
# This records what Palace answers, right or wrong. To rewrite it: {COMMAND} rewrite
"""

Package = dict[str, Any]


def archive_of(package: Package) -> Path:
    return DOWNLOADS / package["archive"]


def download(package: Package) -> None:
    """Fetch the archive alone. Nothing in it is installed or run."""
    if archive_of(package).exists():
        return
    DOWNLOADS.mkdir(parents=True, exist_ok=True)
    clients = {
        "pip": [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"],
        "npm": [shutil.which("npm") or "npm", "pack", "--loglevel=error", "--ignore-scripts"],
    }
    subprocess.run([*clients[package["client"]], package["pin"]], cwd=DOWNLOADS, check=True)


def present_rankings() -> str:
    """The text of rankings.txt, with no semantic model and none of the developer's settings."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith(("PALACE_", "GIT_"))
        }
        own = {
            "PALACE_HOME": str(folder / "home"),
            "PALACE_MODEL": "off",
            "XDG_CONFIG_HOME": str(folder / "config"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        with mock.patch.dict(os.environ, inherited | own, clear=True):
            return HEADER + "".join(_rank(each, _unpack(each, folder / each["archive"])) for each in PACKAGES)


def _unpack(package: Package, folder: Path) -> Path:
    if package["client"] == "pip":
        shutil.unpack_archive(archive_of(package), folder, "zip")
    else:
        shutil.unpack_archive(archive_of(package), folder, filter="data")
        folder /= "package"
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    return folder


def _rank(package: Package, root: Path) -> str:
    lines = []
    with Palace(root) as palace:
        palace.scan()
        for query in package["queries"]:
            lines += ["", f"{package['pin']}: {textwrap.shorten(query.splitlines()[0], 100)}"]
            for result in palace.explore(query, limit=5)["results"]:
                symbols = ", ".join(match["symbol"] or "-" for match in result["matches"])
                lines.append(f"{result['score']:7.1f}  {result['path']}  {symbols}".rstrip())
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] not in (["download"], ["rewrite"]):
        sys.exit(__doc__)
    for each in PACKAGES:
        download(each)
    if sys.argv[1] == "rewrite":
        RANKINGS.write_text(present_rankings(), "utf-8", newline="\n")
