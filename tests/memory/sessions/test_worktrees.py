"""Conflicts that come from what other worktrees have really changed, with nothing logged there."""

import json
import shutil

import pytest

from support.repo import Repo
from support.sessions import start
from support.tools import Tools

CART = """import math


class Cart:
    def total(self):
        price = 1
        count = 2
        fee = 3
        return price * count + fee

    def empty(self):
        return False


def tax(amount):
    return amount * 0.2
"""


@pytest.fixture
def trees(repo):
    """This worktree, which is the main one, and two others."""
    repo.write("cart.py", CART)
    repo.commit()
    for name in "ab":
        repo.git("worktree", "add", "-q", "-b", f"task-{name}", str(repo.root.parent / name))
    return repo, Repo(repo.root.parent / "a"), Repo(repo.root.parent / "b")


def edit(tree, old, new, path="cart.py"):
    text = (tree.root / path).read_text()
    assert old in text
    tree.write(path, text.replace(old, new))


def seen(tree, path="cart.py", fields=("worktree", "symbols", "overlaps"), **arguments):
    found = Tools(tree).json("session_conflict", path=path, **arguments)["conflicts"]
    return [tuple(each[field] for field in fields) for each in found]


def hook(tree, old, new, session="one", event="pre-edit", cwd=None):
    tool = {"file_path": str(tree.root / "cart.py"), "old_string": old, "new_string": new}
    message = {"session_id": session, "cwd": str((cwd or tree).root), "tool_name": "Edit", "tool_input": tool}
    done = tree.palace("hook", event, stdin=json.dumps(message))
    assert done.stderr == ""
    return json.loads(done.stdout)["hookSpecificOutput"] if done.stdout else {}


def test_the_hook_warns_of_the_same_function_until_the_merge(trees):
    here, a, b = trees
    edit(a, "price = 1", "price = 10")
    a.commit()
    edit(b, "0.2", "0.25")
    # The quoted text reaches into tax, but only `total` changes.
    quoted = CART[CART.index("        return price") :]
    change = quoted, quoted.replace("+ fee", "- fee")
    assert hook(here, *change)["additionalContext"].splitlines() == [
        "- Overlaps: another worktree modified cart.py, in Cart.total (a, branch task-a)",
        "- No overlap: another worktree modified cart.py, in tax (b, branch task-b)",
    ]
    assert hook(here, *change) == {}
    here.git("merge", "-q", "task-a")
    assert hook(here, *change, session="two")["additionalContext"].splitlines() == [
        "- No overlap: another worktree modified cart.py, in tax (b, branch task-b)"
    ]


def test_a_write_of_the_whole_file_is_compared_by_the_lines_that_it_changes(trees):
    here, a, b = trees
    edit(a, "price = 1", "price = 10")
    edit(b, "0.2", "0.25")
    tool = {"file_path": "cart.py", "content": CART.replace("tax(amount)", "tax(amount, rate)")}
    message = {"session_id": "one", "cwd": str(here.root), "tool_name": "Write", "tool_input": tool}
    answer = here.palace("hook", "pre-edit", stdin=json.dumps(message)).stdout
    assert "Overlaps: another worktree modified cart.py, in tax" in answer
    assert "No overlap: another worktree modified cart.py, in Cart.total" in answer


def test_a_server_in_a_subfolder_names_symbols_of_another_language(trees):
    here, a, _ = trees
    code = "export class Rate {\n  get() {\n    return 1;\n  }\n\n  set() {}\n}\n"
    here.write("web/rate.ts", code)
    here.commit()
    a.git("merge", "-q", here.git("branch", "--show-current"))
    a.write("web/rate.ts", code.replace("1", "2"))
    assert seen(Repo(here.root / "web"), "rate.ts", symbol="set") == [("a", ["Rate.get"], False)]


def test_an_agent_that_edits_in_another_worktree_is_not_warned_of_its_own_change(trees):
    here, a, _ = trees
    edit(a, "price = 1", "price = 10")
    assert hook(a, "fee = 3", "fee = 4", cwd=here) == {}


def test_own_changes_or_a_given_symbol_are_compared(trees):
    here, a, b = trees
    edit(a, "price = 1", "price = 10")
    edit(b, "    def empty", "    def size(self):\n        return 0\n\n    def empty")
    assert seen(here) == [("a", ["Cart.total"], None), ("b", ["Cart.size"], None)]
    assert seen(here, symbol="size") == [("b", ["Cart.size"], True), ("a", ["Cart.total"], None)]
    assert seen(here, symbol="Cart", fields=["overlaps"]) == [(True,), (True,)]
    assert seen(here, symbol="tax", fields=["overlaps"]) == [(False,), (False,)]
    assert "has no symbol 'taxes'" in Tools(here).call("session_conflict", path="cart.py", symbol="taxes")
    edit(here, "import math\n", "import math\nimport os\nimport re\n")
    edit(here, "fee = 3", "fee = 4")
    assert seen(here) == [("a", ["Cart.total"], True), ("b", ["Cart.size"], False)]
    assert seen(a, fields=["overlaps", "branch"])[0] == (True, here.git("branch", "--show-current"))


@pytest.mark.parametrize("way", ["merge --no-edit", "rebase", "merge --squash", "cherry-pick"])
def test_a_change_that_is_already_here_is_no_conflict(trees, way):
    here, a, _ = trees
    edit(a, "price = 1", "price = 10")
    edit(a, "    def empty(self):\n        return False\n\n", "")
    a.commit()
    edit(here, "import math", "import os")
    here.commit()
    assert seen(here) == [("a", ["Cart.total", "Cart.empty"], False)]
    here.git(*way.split(), "task-a")
    assert seen(here) == []
    here.commit()
    edit(here, "price = 10", "price = 11")
    assert seen(here) == []
    edit(a, "0.2", "0.3")
    assert seen(here) == [("a", ["tax"], False)]


@pytest.mark.parametrize("is_committed", [True, False])
def test_conflicts_follow_a_rename_on_either_side(trees, is_committed):
    here, a, _ = trees
    (a.root / "cart.py").rename(a.root / "basket.py")
    edit(a, "price = 1", "price = 10", "basket.py")
    if is_committed:
        a.commit()
    edit(here, "fee = 3", "fee = 4")
    fields = ("change", "otherPath", "symbols", "overlaps")
    assert seen(here, fields=fields) == [("renamed", "basket.py", ["Cart.total"], True)]
    assert seen(a, "basket.py", fields) == [("modified", "cart.py", ["Cart.total"], True)]


def test_added_deleted_binary_and_secret_files(trees):
    here, a, b = trees
    (b.root / "cart.py").unlink()
    for tree, number in ((here, 1), (a, 2)):
        tree.write("new.py", f"def fresh():\n    return {number}\n")
        tree.write("logo.png", b"\0\1" * number)
        tree.write(".env", f"KEY_{number}=1\n")
    fields = ("change", "symbols", "overlaps")
    assert seen(here, fields=fields) == [("deleted", [], None)]
    assert seen(here, "new.py", fields) == [("added", ["fresh"], True)]
    assert seen(here, "logo.png", fields) == seen(here, ".env", fields) == [("added", [], True)]


def test_a_copy_that_differs_only_by_its_checkout_is_no_conflict(trees):
    here, a, b = trees
    a.write("cart.py", CART.replace("\n", "\r\n"))
    b.git("sparse-checkout", "set", "--no-cone", "/docs")
    edit(here, "fee = 3", "fee = 4")
    assert not (b.root / "cart.py").exists()
    assert seen(here) == []


def test_removed_unborn_locked_and_detached_worktrees(trees):
    here, a, b = trees
    here.git("worktree", "add", "-q", str(here.root.parent / "gone"))
    shutil.rmtree(here.root.parent / "gone")
    a.git("checkout", "-q", "--orphan", "unborn")
    b.git("checkout", "-q", "--detach")
    here.git("worktree", "lock", str(b.root))
    for tree in (a, b):
        edit(tree, "0.2", "0.3")
    assert seen(here, fields=("worktree", "branch", "symbols")) == [("b", "", ["tax"])]
    assert seen(a) == []
    assert [each["files"] for each in here.json("brief")["worktrees"]] == [["cart.py"]]


def test_a_logged_edit_is_joined_with_its_change_and_ends_with_the_merge(trees):
    here, a, _ = trees
    there = Tools(a)
    session = start(there)
    there.call("session_log", kind="file_edit", target="cart.py")
    assert seen(here, fields=("sessionId", "branch", "change")) == [(session, "task-a", "")]
    edit(a, "price = 1", "price = 10")
    assert seen(here, fields=("sessionId", "symbols")) == [(session, ["Cart.total"])]
    assert hook(here, "fee = 3", "fee = 4")["permissionDecision"] == "ask"
    assert "permissionDecision" not in hook(here, "0.2", "0.3")
    a.commit()
    here.git("merge", "-q", "task-a")
    assert seen(here) == []


def test_the_brief_gives_conflicts_and_the_other_changed_files(trees):
    here, a, b = trees
    edit(a, "price = 1", "price = 10")
    edit(here, "fee = 3", "fee = 4")
    b.write("refunds.py", "LIMIT = 1\n")
    brief = here.json("brief")
    assert [(c["branch"], c["symbols"], c["overlaps"]) for c in brief["conflicts"]] == [
        ("task-a", ["Cart.total"], True)
    ]
    assert [(each["branch"], each["files"]) for each in brief["worktrees"]] == [("task-b", ["refunds.py"])]
    assert "another worktree added refunds.py" in Tools(here).call("brief", path="refunds.py")


def test_git_is_run_twice_for_all_worktrees_and_never_for_equal_copies(trees, tmp_path, monkeypatch):
    here, a, b = trees
    trace = tmp_path / "trace"
    trace.touch()
    monkeypatch.setenv("GIT_TRACE", str(trace))
    assert hook(here, "fee = 3", "fee = 4") == {}
    assert trace.read_text() == ""
    for tree in (a, b):
        edit(tree, "0.2", "0.3")
    assert hook(here, "fee = 3", "fee = 4")["additionalContext"].count("No overlap") == 2
    assert trace.read_text().count("built-in: git") == 2


def test_the_parser_is_loaded_once_and_only_for_a_change(trees, monkeypatch):
    here, a, _ = trees
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    message = {"session_id": "one", "cwd": str(here.root), "tool_input": {"file_path": "cart.py"}}

    def loaded():
        report = here.palace("hook", "pre-edit", stdin=json.dumps(message)).stderr
        return {line.rpartition("|")[2].strip() for line in report.splitlines()} & {
            "difflib",
            "tree_sitter",
            "chardet",
        }

    assert loaded() == set()
    edit(a, "0.2", "0.3")
    assert loaded() == {"difflib", "tree_sitter"}
    assert loaded() == {"difflib"}
