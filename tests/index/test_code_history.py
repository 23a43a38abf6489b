"""The history of a symbol or a file, and the part of it that comes unasked."""

import json
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from palace.index.history import versions
from palace.index.history.hunks import compare, trace_back
from palace.index.history.messages import message_of
from palace.operations import lessons
from support.repo import Repo
from support.tools import Tools

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
OTHER = "def other():\n" + "".join(f"    step_number_{n}()\n" for n in range(12))
PARSE = """

def parse(header):
    parts = header.split({})
    cleaned = [part.strip() for part in parts]
    return sorted(cleaned)
"""
SUBJECTS = [
    "Move parse to its own module",
    "fix: accept an empty header",
    'Revert "Split on a pattern"',
    "Split on a pattern",
    "Fix the separator",
    "Add the parser",
]


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("origin"))
    for separator, message in (
        ("';'", "Add the parser"),
        ("','", "Fix the separator"),
        (' ","  ', "Run the formatter"),
        ("PATTERN", "Split on a pattern"),
        ('","', f'Revert "Split on a pattern"\n\nIt hangs when given {TOKEN}.\n\nSigned-off-by: A <a@b.c>'),
    ):
        repo.write("old.py", OTHER + PARSE.format(separator))
        repo.commit(message)
    repo.git("mv", "old.py", "util.py")
    repo.commit("Rename the module")
    repo.write("util.py", OTHER + PARSE.format('",", 9'))
    repo.commit("fix: accept an empty header")
    repo.write("util.py", OTHER)
    repo.write("headers.py", PARSE.format('",", 9').lstrip())
    repo.commit("Move parse to its own module")
    return repo


@contextmanager
def clone(origin, folder, *options, at="HEAD"):
    origin.git("clone", "-q", *options, origin.root.as_uri(), str(folder / "clone"))
    repo = Repo(folder / "clone")
    repo.git("checkout", "-q", at)
    tools = Tools(repo)
    with tools.project:
        yield repo, tools


def subjects(answer):
    return [commit["subject"] for commit in answer["commits"]]


def test_a_symbol_is_followed_through_a_move_a_rename_and_a_reformat(origin, tmp_path, monkeypatch):
    with clone(origin, tmp_path) as (repo, tools):
        answer = repo.json("explore", "--history", "parse")
        assert subjects(answer) == SUBJECTS
        assert [c["kind"] for c in answer["commits"]] == [
            "change",
            "fix",
            "revert",
            "change",
            "fix",
            "change",
        ]
        assert answer["commits"][2]["body"] == "It hangs when given [REDACTED]."
        assert (answer["reformats"], answer["repeatedFixes"], answer["cut"]) == (1, 3, "")
        assert answer["earlierPaths"] == ["util.py", "old.py"]
        assert subjects(tools.json("explore_history", target="other")) == ["Add the parser"]
        of_file = subjects(tools.json("explore_history", target="util.py"))
        assert of_file == [*SUBJECTS[:2], "Rename the module", *SUBJECTS[2:]]
        assert "1-4" in tools.error("explore_history", target="headers.py:7-9")
        assert "no symbol" in tools.error("explore_history", target="missing")

        monkeypatch.setattr(versions, "run_git", None)  # A repeat is answered from the cache alone.
        assert tools.json("explore_history", target="parse") == answer


def test_uncommitted_edits_and_renames(origin, tmp_path):
    with clone(origin, tmp_path) as (repo, tools):
        repo.write("headers.py", "def fresh():\n    pass\n" + PARSE.format('",", 9'))
        answer = tools.json("explore_history", target="parse")
        assert (subjects(answer), answer["uncommitted"]) == (SUBJECTS, False)
        assert "No commit has this code yet" in tools.call("explore_history", target="fresh")
        (repo.root / "headers.py").unlink()
        repo.write("accept.py", PARSE.format("None"))
        answer = tools.json("explore_history", target="parse")
        assert (subjects(answer), answer["uncommitted"]) == (SUBJECTS, True)
        repo.commit("Split on spaces")
        assert subjects(tools.json("explore_history", target="parse")) == ["Split on spaces", *SUBJECTS]


def test_a_shallow_clone_says_that_history_is_cut_until_it_is_deepened(origin, tmp_path):
    with clone(origin, tmp_path, "--depth=3") as (repo, tools):
        answer = tools.json("explore_history", target="parse")
        assert subjects(answer) == SUBJECTS[:2] and "shallow" in answer["cut"]
        repo.git("fetch", "-q", "--unshallow")
        answer = tools.json("explore_history", target="parse")
        assert (subjects(answer), answer["cut"]) == (SUBJECTS, "")


@pytest.mark.parametrize("missing", ["blob:none", "tree:0"])
def test_a_partial_clone_says_so_and_fetches_nothing(origin, tmp_path, missing):
    origin.git("config", "uploadpack.allowFilter", "true")
    with clone(origin, tmp_path, f"--filter={missing}") as (repo, tools):
        objects = repo.git("count-objects", "-v")
        for target in ("other", "util.py", "parse"):
            assert "partial clone" in tools.json("explore_history", target=target)["cut"]
        assert repo.git("count-objects", "-v") == objects


def test_outside_git(tmp_path):
    (folder := Repo(tmp_path)).write("util.py", OTHER)
    folder.palace("init")
    assert "not in a git repository" in folder.palace("explore", "--history", "other").stdout


def test_history_stops_at_a_do_not_touch_file(origin, tmp_path):
    with clone(origin, tmp_path) as (repo, tools):
        repo.write(".palace/palace.jsonc", json.dumps({"guardrails": {"doNotTouchGlobs": ["util.py"]}}))
        answer = tools.json("explore_history", target="parse")
        assert (subjects(answer), answer["earlierPaths"]) == (SUBJECTS[:1], [])
        assert "do-not-touch" in answer["cut"]
        assert "do-not-touch" in tools.error("explore_history", target="util.py")
        assert tools.json("context_auto_inject", filePath="util.py")["history"] is None


def test_only_reasons_come_unasked(origin, tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "WAIT_SECONDS", 60)
    with clone(origin, tmp_path, at="HEAD~") as (_, tools):
        tools.project.index.scan()
        for text in (
            tools.call("explore_symbol", name="parse"),
            tools.call("explore_symbol", names=["other", "parse"]),
            tools.call("context_auto_inject", filePath="util.py"),
        ):
            assert text.count("It hangs when given") == 1
            assert "Fix the separator" not in text and TOKEN not in text
        assert "keeps being fixed: 3" in tools.call("explore_symbol", name="parse")
        assert "git history" not in tools.call("explore_symbol", name="other")
        assert "git history" not in tools.call("explore_symbol", name="parse", maxTokens=300)


@pytest.mark.parametrize(
    ("text", "kind", "body"),
    [
        ("Fixed #12 -- Closed files.\n\nThey\nleaked.\n\nFixes #12\nChange-Id: I1", "fix", "They leaked."),
        ("fix typo in error", "change", ""),
        ("feat: add a --fix option", "change", ""),
        ("Add a prefix\n\n<!-- Say why -->\n## Why\n- [x] I ran the tests of the project", "change", ""),
        ("fix(a): revert PR #4\n\nThis reverts commit abc123.", "revert", ""),
        ("fix: b (#1)\n\n* fix: b\n\n* update tests\n\n* test: add a test of b\n\n-----", "fix", ""),
        ("fix mypy findings", "change", ""),
        ("", "change", ""),
    ],
)
def test_messages(text, kind, body):
    message = message_of(text)
    assert (message.kind, message.body) == (kind, body)


@given(st.lists(st.sampled_from("abcd")), st.lists(st.sampled_from("abcd"), min_size=1), st.data())
def test_untouched_lines_are_traced_to_the_same_text(old, new, data):
    start = data.draw(st.integers(0, len(new) - 1))
    end = data.draw(st.integers(start + 1, len(new)))
    (old_start, old_end), touching = trace_back((start, end), compare(old, new))
    assert 0 <= old_start <= old_end <= len(old)
    assert touching or old[old_start:old_end] == new[start:end]
