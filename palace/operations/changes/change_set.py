"""A range of history with what it changed, and the guardrails that judge it."""

import functools

from palace.errors import PalaceError
from palace.workspace.config.guardrails import Guardrails
from palace.workspace.files.reading import SkipReason, source_of
from palace.workspace.git.command import GitError
from palace.workspace.git.revisions import DiffRange, changed_files, contents_at, guardrails_at, resolve_range
from palace.workspace.workspace import Workspace
from palace_outputs.document import Violation


class ChangeSet:
    def __init__(self, workspace: Workspace, text: str) -> None:
        self._workspace = workspace
        self.range = resolve_range(workspace, text)
        self.changes = changed_files(workspace, self.range)
        # All of them, so that a change can neither lift the rule that it breaks nor predate it.
        self._guardrails = [workspace.guardrails, guardrails_at(workspace, self.range.head)]
        self._guardrails += [self._old_guardrails(end) for end in (self.range.base, self.range.left) if end]

    def _old_guardrails(self, commit: str) -> Guardrails:
        """A broken config at the old end mustn't stop the change that repairs it."""
        try:
            return guardrails_at(self._workspace, commit)
        except GitError:
            raise
        except PalaceError as error:
            self._workspace.warn(f"The guardrails at the old end of the range were not applied. {error}")
            return Guardrails()

    @functools.cached_property
    def unlike_head(self) -> set[str]:
        """The changed files that the working tree doesn't have as the range's head has them."""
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

    def text_at(self, commit: str | None, path: str) -> str:
        """Empty for a file that is absent or may not be shown."""
        data = None if self.hidden(path) else contents_at(self._workspace, commit, path)
        source = source_of(path, data) if data else None
        return "" if source is None or isinstance(source, SkipReason) else source.text
