"""Resolving a revision range, as the user typed it, to the commits at its ends."""

import os
import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from palace.errors import PalaceError
from palace.workspace.git.command import commit_of, run_git
from palace.workspace.workspace import Workspace

_FETCH_HISTORY = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0` in CI."
_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


@dataclass(frozen=True)
class DiffRange:
    text: str
    base: str
    head: str | None
    """None stands for the working tree."""
    left: str | None = field(default=None, compare=False)
    """The commit that `A` names in `A...B`, where `base` is their common ancestor."""
    head_name: str = field(default="", compare=False)


def resolve_range(workspace: Workspace, text: str) -> DiffRange:
    """Accepts `A..B`, `A...B`, `A..`, `..B`, `A^!`, or one revision to compare with the working tree."""
    if not workspace.is_git:
        raise PalaceError(
            f"Can't resolve {text!r}: {workspace.root} is not a git repository. "
            "Run `git init` and commit, or leave out --diff."
        )
    try:
        os.fsencode(text)
    except UnicodeEncodeError as error:
        raise PalaceError(f"Can't resolve {text!a}: git can't be given it. Use the commit's hash.") from error
    spelling = text.strip()
    if spelling in ("", "..", "..."):
        raise PalaceError("The range is empty. Give one such as `HEAD`, `HEAD~1..HEAD` or `main...HEAD`.")
    if spelling.endswith("^!"):
        head = _commit(workspace, spelling[:-2])
        return DiffRange(text, _commit(workspace, f"{spelling[:-2]}^"), head, head_name=spelling[:-2])
    left, dots, right = spelling.partition("..." if "..." in spelling else "..")
    nothing = _empty_tree(workspace) if _names_empty_tree(left) else None
    base = nothing or _commit(workspace, left or "HEAD")
    if not dots:
        return DiffRange(text, base, None)
    head = _commit(workspace, right or "HEAD")
    if dots == "..." and not nothing:
        return DiffRange(text, _merge_base(workspace, text, base, head), head, base, right or "HEAD")
    return DiffRange(text, base, head, head_name=right or "HEAD")


def staged_ranges(workspace: Workspace) -> list[DiffRange]:
    """Return a range from each parent of the next commit to what is staged. A merge has two."""
    if not (checkout := workspace.checkout):
        raise PalaceError(f"Nothing is staged: {workspace.root} is not a git repository. Run `git init`.")
    # `git commit -a` and `git commit FILE` stage into another index, which they name to their hooks.
    index = (checkout.top / os.environ.get("GIT_INDEX_FILE", "")).resolve()
    if index.parent != checkout.git_dir:
        index = checkout.git_dir / "index"
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "index")  # `write-tree` locks and rewrites the index that it is given.
        with suppress(FileNotFoundError):
            shutil.copyfile(index, copy)
        if run_git(checkout.top, "ls-files", "--unmerged", index=copy):
            raise PalaceError("Some files have unresolved conflicts. Resolve them, and run `git add`.")
        tree = run_git(checkout.top, "write-tree", "--missing-ok", index=copy).decode().strip()
    parents = [commit for name in ("HEAD", "MERGE_HEAD") if (commit := commit_of(workspace.root, name))]
    return [DiffRange("--staged", parent, tree) for parent in parents or [_empty_tree(workspace)]]


def _names_empty_tree(revision: str) -> bool:
    return len(revision) >= 7 and any(tree.startswith(revision.lower()) for tree in _EMPTY_TREES.values())


def _empty_tree(workspace: Workspace) -> str:
    """Return the id of git's empty tree, which is what a first commit is compared with."""
    algorithm = run_git(workspace.root, "rev-parse", "--show-object-format").decode().strip()
    return _EMPTY_TREES.get(algorithm, _EMPTY_TREES["sha1"])


def _commit(workspace: Workspace, revision: str) -> str:
    commit = commit_of(workspace.root, revision)
    if commit is None:
        raise PalaceError(f"Can't resolve {revision!r}: {_why_unresolved(workspace, revision)}")
    return commit


def _why_unresolved(workspace: Workspace, revision: str) -> str:
    if not run_git(workspace.root, "rev-list", "--all", "--max-count=1"):
        return "the repository has no commits yet. Make a first commit, or leave out --diff."
    if revision.startswith("-"):
        return "unknown revision. A range names commits, such as `main...HEAD`, and takes no options."
    if _is_shallow(workspace):
        return f"this is a shallow clone, which may lack that commit. {_FETCH_HISTORY}"
    start = re.sub(r"[~^][~^\d]*$", "", revision)
    if start != revision and commit_of(workspace.root, start):
        return (
            f"the history of {start} has no such ancestor; the first commit has no parent. "
            f"Choose a commit from `git log`, give `{start}` alone to compare it with the working tree, "
            f"or start from the empty tree: `{_empty_tree(workspace)}..{start}`."
        )
    return "unknown revision. Check the spelling, or run `git fetch` if it is on a remote."


def _merge_base(workspace: Workspace, text: str, base: str, head: str) -> str:
    if found := run_git(workspace.root, "merge-base", base, head, tolerate=(1,)).decode().strip():
        return found
    if _is_shallow(workspace):
        raise PalaceError(
            f"Can't resolve {text!r}: this shallow clone lacks their common ancestor. {_FETCH_HISTORY}"
        )
    raise PalaceError(f"Can't resolve {text!r}: they have no common ancestor. Compare them with two dots.")


def _is_shallow(workspace: Workspace) -> bool:
    return run_git(workspace.root, "rev-parse", "--is-shallow-repository").strip() == b"true"
