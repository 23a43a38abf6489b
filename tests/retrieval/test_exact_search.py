"""Exact and regular-expression search."""

import pytest

from palace.operations.code import exact
from support.repo import Repo
from support.tools import Tools

SECRET = "hunter2" + "Xk9vQ7"
FILES = {
    "shop/cart.py": "RATE = 2\n\nclass Cart:\n    def total(self):\n        a = RATE + RATE\n"
    "        return a * RATE",
    "shop/settings.py": f'DB_PASSWORD = "{SECRET}"\n',
    "tests/test_cart.py": "def test_rate():\n    assert RATE\n",
    "private/plan.py": "RATE = 3\n",
    "notes.txt": "a" * 60 + "!\r\n\r\nprice (net)\r\n",
    ".palace/palace.jsonc": '{"guardrails": {"doNotTouchGlobs": ["private/**"]}}',
}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("exact"))
    for path, text in FILES.items():
        repo.write(path, text)
    return repo


@pytest.fixture(scope="module")
def server(repo):
    tools = Tools(repo)
    with tools.project:
        yield tools


def places(answer):
    return [(r["path"], m["startLine"], m["symbol"]) for r in answer["results"] for m in r["matches"]]


def test_each_matching_line_names_its_symbol_and_guarded_files_stay_out(repo):
    answer = repo.json("explore", "RATE", "--exact")
    assert places(answer) == [
        ("shop/cart.py", 1, "RATE"),
        ("shop/cart.py", 5, "Cart.total"),
        ("shop/cart.py", 6, "Cart.total"),
        ("tests/test_cart.py", 2, "test_rate"),
    ]
    assert answer["total"] == 4


@pytest.mark.parametrize(
    ("arguments", "total"),
    [
        ({"query": "RATE", "match": "exact", "tests": False}, 3),
        ({"query": "RATE", "match": "exact", "path": "tests"}, 1),
        ({"query": "RATE", "match": "exact", "limit": 1}, 4),
        ({"query": "rate", "match": "exact"}, 1),
        ({"query": "(net)", "match": "exact"}, 1),
        ({"query": r"^\s+return .*RATE$", "match": "regex"}, 1),
        ({"query": r"\(net\)$", "match": "regex"}, 1),
        ({"query": "^$", "match": "regex", "path": "notes.txt"}, 1),
        ({"query": "(?i)cart", "match": "regex"}, 1),
    ],
)
def test_the_total_counts_lines(server, arguments, total):
    assert server.json("explore", **arguments)["total"] == total


def test_a_secret_can_not_be_spelled_out(server):
    assert server.json("explore", query=SECRET[:5], match="exact")["total"] == 0
    assert server.json("explore", query='PASSWORD = "h', match="regex")["total"] == 0
    assert '"[REDACTED]"' in server.call("explore", query="DB_PASSWORD", match="exact")


def test_a_bad_or_slow_pattern_gets_a_remedy(server, monkeypatch):
    assert "not a regular expression" in server.error("explore", query="(", match="regex")
    monkeypatch.setattr(exact, "SECONDS", 0.05)
    assert "Simplify it" in server.error("explore", query="^(a|aa)+$", match="regex")
