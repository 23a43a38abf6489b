"""The speed benchmark runs, on a repository far too small for its figures to mean anything."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

BENCHMARK = Path(__file__).parents[1] / "benchmarks" / "speed.py"
PAGE = Path(__file__).parents[2] / "docs" / "benchmarks.md"


def test_it_fills_every_row_of_the_documented_tables_and_leaves_the_repository_alone(repo):
    repo.write("shop/cart.py", "def total(prices):\n    return sum(prices)\n")
    repo.commit()
    command = [sys.executable, BENCHMARK, repo.root, "--large", repo.root, "--runs", "1"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    figures = PAGE.read_text("utf-8").partition("## Speed")[2].partition("\n## ")[0]
    documented = [label for label in re.findall(r"(?m)^\| (.+?) \|", figures) if label != "Work"]
    assert documented
    assert re.findall(r"(?m)^\| ([^|]+) \| \d", done.stdout) == documented
    assert not (repo.root / ".palace").exists()
    assert repo.git("status", "--porcelain") == ""


def test_the_chart_shows_the_figures_in_the_table():
    drawn = runpy.run_path(str(BENCHMARK.with_name("chart.py")))["chart"]()
    assert drawn.count("<rect x=") == 12
    assert PAGE.with_suffix(".svg").read_text("utf-8") == drawn, "run tests/benchmarks/chart.py"
