"""Writes the small project that docs/tour.md uses: python3 scripts/make_shop.py NEW_FOLDER"""

import runpy
import subprocess
import sys
from pathlib import Path

SHOP = Path(__file__).resolve().parents[1] / "tests" / "support" / "shop.py"


def main() -> None:
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Name one folder that doesn't exist yet.")
    root = Path(sys.argv[1])
    for path, text in runpy.run_path(str(SHOP))["FILES"].items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8", newline="\n")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)


if __name__ == "__main__":
    main()
