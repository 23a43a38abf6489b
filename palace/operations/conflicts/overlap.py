"""Names the symbols that other worktrees have changed in a file, and says whether the changes overlap ours.

Both sides' changes are placed in the version from which they started, so usually only that one is parsed.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from palace.operations.conflicts.hunks import (
    Hunk,
    Lines,
    filled,
    hunks_between,
    in_old_lines,
    missing_from,
    touch,
)
from palace.operations.conflicts.outlines import Outline, outline_of
from palace.operations.conflicts.versions import Versions, changed_elsewhere, earlier_versions, lines_of
from palace.workspace.discovery import Checkout, enclosing_checkout
from palace.workspace.git.worktrees import Worktree, other_worktrees
from palace.workspace.git_process import GitError
from palace.workspace.workspace import Workspace


class Replacement(NamedTuple):
    """Text that an edit replaces. `new` is empty if it is deleted, or if the client doesn't say."""

    old: str
    new: str


class Intent(NamedTuple):
    """What is about to be edited. If nothing is given, this worktree's own changes are compared instead."""

    symbol: str = ""
    replacements: Sequence[Replacement] = ()
    content: str = ""
    """The whole file as it will be."""


class Change(NamedTuple):
    """What one worktree has done to a file that is not here yet."""

    worktree: Worktree
    kind: str
    their_path: str
    modified: float
    symbols: list[str]
    overlaps: bool | None


def changes_elsewhere(
    workspace: Workspace, path: str, intent: Intent, checkout: Checkout | None = None
) -> list[Change]:
    """`checkout` is the worktree whose copy of the file is edited, if that is not the workspace's own."""
    checkout = checkout or workspace.checkout
    if not (workspace.checkout and checkout and (others := other_worktrees(checkout))):
        return []
    folder = workspace.root.relative_to(workspace.checkout.top)
    if enclosing_checkout((checkout.top / folder / path).parent) != checkout:  # the file is in a submodule
        return []
    file = _File(checkout, (folder / path).as_posix(), intent, bool(workspace.guardrails.hidden(path)))
    try:
        found = [file.change(each) for each in changed_elsewhere(file.top, file.path, others)]
    except GitError as error:
        workspace.warn(f"The other worktrees were not compared with this one. {error}")
        return []
    return [each._replace(their_path=_from(folder, each.their_path)) for each in found if each]


class _File:
    def __init__(self, checkout: Checkout, path: str, intent: Intent, is_hidden: bool) -> None:
        self.top, self.path, self._intent, self._is_hidden = checkout.top, path, intent, is_hidden
        self._earlier_versions = cache(partial(earlier_versions, checkout.top, path))
        self._parse = cache(partial(outline_of, checkout.common_dir / "palace", path))

    def change(self, versions: Versions) -> Change | None:
        kind = "added" if versions.base is None else "deleted" if versions.theirs is None else "modified"
        kind = "renamed" if versions.is_renamed else kind
        modified = 0.0
        with suppress(OSError):
            modified = os.lstat(versions.worktree.top / versions.their_path).st_mtime
        change = partial(Change, versions.worktree, kind, versions.their_path, modified)
        base, ours, theirs = (lines_of(self.path, v) for v in (versions.base, versions.ours, versions.theirs))
        if self._is_hidden or base is None or ours is None or theirs is None:
            is_ours_changed = versions.ours != versions.base
            if is_ours_changed and versions.theirs in self._earlier_versions(versions.commit):
                return None
            return change([], is_ours_changed or None)
        if kind == "deleted":
            return change([], True if ours != base or any(self._intent) else None)
        own = hunks_between(base, ours)
        pending = missing_from(ours, base, theirs, hunks_between(base, theirs))
        if any(touch(hunk.old, mine.old) for hunk in pending for mine in own):
            # A change that came by a squash or a cherry-pick may have been edited again since.
            for earlier in self._earlier_versions(versions.commit):
                pending = missing_from(lines_of(self.path, earlier) or base, base, theirs, pending)
        if not pending and kind != "renamed" and versions.ours is not None:
            return None
        symbols = self._symbols(base, theirs, pending)
        if self._intent.symbol:
            return change(symbols, self._has_symbol(symbols, ours))
        if planned := self._planned(ours):
            spans = [in_old_lines(span, own) for span in planned]
            is_new = any(touch(span, hunk.new) for span in planned for hunk in own)
            lines, places = (ours, planned) if is_new else (base, spans)
            mine = [name for place in places for name in self._outline(lines).names(lines, place)]
        else:
            own = missing_from(theirs, base, ours, own)
            mine, spans = self._symbols(base, ours, own), [hunk.old for hunk in own]
        shared = [name for name in symbols if name in mine]
        overlaps = bool(shared) or any(touch(hunk.old, span) for hunk in pending for span in spans)
        return change(list(dict.fromkeys([*shared, *symbols])), overlaps if spans else None)

    def _outline(self, lines: Lines) -> Outline:
        return self._parse("\n".join(lines))

    def _symbols(self, base: Lines, changed: Lines, hunks: list[Hunk]) -> list[str]:
        names = []
        for hunk in hunks:
            if function := self._outline(base).function_around(base, changed, hunk):
                names.append(function)
                continue
            for lines, span in ((base, hunk.old), (changed, hunk.new)):
                names += self._outline(lines).names(lines, span) if filled(lines, span) else []
        return list(dict.fromkeys(names))

    def _has_symbol(self, symbols: list[str], ours: Lines) -> bool | None:
        """Whether the symbol asked about, or a member of it, is among these. None if no file has it."""
        wanted = f".{self._intent.symbol.replace('::', '.')}."
        if any(wanted in f".{name}." for name in symbols):
            return True
        return False if any(wanted in f".{each.name}." for each in self._outline(ours).spans) else None

    def _planned(self, ours: Lines) -> list[range]:
        """The lines of our copy that the coming edit changes."""
        if self._intent.content:
            return [hunk.old for hunk in hunks_between(ours, _split(self._intent.content))]
        text, spans = "\n".join(ours), []
        for replacement in self._intent.replacements:
            old = replacement.old.replace("\r\n", "\n")
            # An agent quotes more than it changes, so that the text is found only once.
            parts = [range(old.rstrip("\n").count("\n") + 1)]
            if replacement.new:
                parts = [hunk.old for hunk in hunks_between(_split(old), _split(replacement.new))]
            line = 0
            for before in text.split(old)[:-1] if old else ():
                line += before.count("\n")
                spans += [range(line + part.start, line + part.stop) for part in parts]
                line += old.count("\n")
        return spans


def _split(text: str) -> Lines:
    return text.replace("\r\n", "\n").split("\n")


def _from(folder: Path, path: str) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()
