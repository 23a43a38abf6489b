"""A range of history with what it changed, and the guardrails that judge it."""

import functools

from palace.workspace.history import changed_files, contents_at, guardrails_at, resolve_range
from palace.workspace.listing import SkipReason
from palace.workspace.reading import source_of
from palace.workspace.workspace import Workspace
from palace_outputs.document import Violation


class ChangeSet:
    def __init__(self, workspace: Workspace, text: str) -> None:
        self._workspace = workspace
        self.range = resolve_range(workspace, text)
        self.changes = changed_files(workspace, self.range)
        # Both ends, so that a change can't lift the rule that it breaks.
        self._guardrails = [guardrails_at(workspace, end) for end in (self.range.base, self.range.head)]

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
        return all(
            guardrails.editable(path) for guardrails in (*self._guardrails, self._workspace.guardrails)
        )

    def hidden(self, path: str) -> bool:
        return any(guardrails.hidden(path) for guardrails in (*self._guardrails, self._workspace.guardrails))

    def text_at(self, commit: str | None, path: str) -> str:
        """Empty for a file that is absent or may not be shown."""
        data = None if self.hidden(path) else contents_at(self._workspace, commit, path)
        source = source_of(path, data) if data else None
        return "" if source is None or isinstance(source, SkipReason) else source.text
