"""A range of history with what it changed, and the guardrails that judge it."""

import functools
from functools import partial

from palace.errors import PalaceError
from palace.workspace.config.guardrails import Guardrails
from palace.workspace.files.decoding import cached_encoding
from palace.workspace.files.reading import SkipReason, source_of
from palace.workspace.git.command import GitError
from palace.workspace.git.ranges import staged_ranges
from palace.workspace.git.revisions import DiffRange, changed_files, contents_at, guardrails_at, resolve_range
from palace.workspace.git_process import MissingObjectError
from palace.workspace.workspace import Workspace
from palace_outputs.document import Violation


class ChangeSet:
    def __init__(self, workspace: Workspace, range: str | DiffRange) -> None:
        self._workspace = workspace
        self.range = resolve_range(workspace, range) if isinstance(range, str) else range
        self.changes = changed_files(workspace, self.range)
        # Apply the rules from both ends of the range and from the working tree. A change then can't escape
        # a rule by deleting it, or by branching off before the rule was added.
        self._guardrails = [workspace.guardrails, guardrails_at(workspace, self.range.head)]
        self._guardrails += [self._old_guardrails(end) for end in (self.range.base, self.range.left) if end]

    def _old_guardrails(self, commit: str) -> Guardrails:
        """Return the guardrails at an old commit. Broken settings there must not block the change that
        fixes them.
        """
        try:
            return guardrails_at(self._workspace, commit)
        except GitError:
            raise
        except PalaceError as error:
            self._workspace.warn(f"The guardrails at the old end of the range were not applied. {error}")
            return Guardrails()

    @functools.cached_property
    def unlike_head(self) -> set[str]:
        """The changed files whose content in the working tree differs from that at the end of the range."""
        if self.range.head is None:
            return set()
        since = changed_files(self._workspace, DiffRange(self.range.head, self.range.head, None))
        differing = {path for change in since for path in (change.path, change.old_path)}
        return {c.path for c in self.changes if c.path in differing and not self.hidden(c.path)}

    @functools.cached_property
    def violations(self) -> list[Violation]:
        paths = dict.fromkeys(
            path for change in self.changes for path in (change.old_path, change.path) if path
        )
        found = (
            (path, min(filter(None, (g.rule_for(path) for g in self._guardrails)), default=None))
            for path in paths
        )
        return [Violation(path=path, rule=broken[0], glob=broken[1]) for path, broken in found if broken]

    def editable(self, path: str) -> bool:
        return all(guardrails.editable(path) for guardrails in self._guardrails)

    def hidden(self, path: str) -> bool:
        return any(guardrails.hidden(path) for guardrails in self._guardrails)

    def contents_at(self, commit: str | None, path: str) -> bytes | None:
        """Return a file's bytes at a commit, or None if it is absent or the clone lacks them."""
        try:
            return contents_at(self._workspace, commit, path)
        except MissingObjectError:
            self._workspace.warn(
                "This clone lacks the contents of some changed files, so all their symbols count as changed. "
                "If it is a partial clone, run `git diff --stat` on the range once to fetch them."
            )
            return None

    def text_at(self, commit: str | None, path: str) -> str:
        """Return a file's text at a commit, or an empty string if the file is absent or hidden."""
        data = None if self.hidden(path) else self.contents_at(commit, path)
        source = source_of(path, data, partial(cached_encoding, root=self._workspace.root)) if data else None
        return "" if source is None or isinstance(source, SkipReason) else source.text


def staged_violations(workspace: Workspace) -> list[Violation]:
    """Return the guardrails that the next commit would break. A file merged in as it is breaks none."""
    own, *merged = (ChangeSet(workspace, range) for range in staged_ranges(workspace))
    differing = [{path for c in other.changes for path in (c.path, c.old_path)} for other in merged]
    return [found for found in own.violations if all(found.path in paths for paths in differing)]
