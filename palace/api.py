"""Palace as a library. Each method returns the JSON document of the matching command, as a dictionary."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import msgspec

from palace.operations.admin.scan import scan
from palace.operations.changes.check import check
from palace.operations.code.explore import explore
from palace.operations.notes.recall import recall
from palace.operations.notes.store import store_note
from palace.operations.packs.pack import build_pack
from palace.project import Project
from palace.workspace.secrets.answers import masked_answer
from palace_outputs.document import Document


class Palace:
    """One repository. Failures raise `PalaceError`, and an answer has `warnings` if there are any."""

    def __init__(self, root: str | Path | None = None) -> None:
        self._project = Project(root)

    def scan(self, *, full: bool = False) -> dict[str, Any]:
        """Build or update the index."""
        return self._run(lambda project: scan(project, full))

    def explore(
        self,
        query: str,
        *,
        names: Sequence[str] = (),
        path: str | None = None,
        limit: int = 10,
        room: str | None = None,
        fuzzy: bool = False,
    ) -> dict[str, Any]:
        """The files that best answer a query. `names` are identifiers or exact strings to look for, and
        `path` is a folder or a glob to look in.
        """
        names = [names] if isinstance(names, str) else names
        return self._run(lambda project: explore(project, query, limit, room, fuzzy, names=names, path=path))

    def pack(
        self,
        goal: str,
        *,
        names: Sequence[str] = (),
        path: str | None = None,
        diff: str | None = None,
        max_tokens: int = 8000,
    ) -> dict[str, Any]:
        """A context pack. No file is written. `names` and `path` are as for `explore`."""
        names = [names] if isinstance(names, str) else names
        return self._run(lambda project: build_pack(project, goal, diff, max_tokens, names=names, path=path))

    def check(self, *, strict: bool = False, diff: str | None = None) -> dict[str, Any]:
        """Whether the index is fresh, and whether a range keeps to the guardrails."""
        return self._run(lambda project: check(project, strict, diff))

    def store(
        self,
        content: str,
        *,
        kind: str | None = None,
        path: str | None = None,
        symbol: str | None = None,
        confidence: float | None = None,
        tags: Sequence[str] = (),
    ) -> dict[str, Any]:
        """Remember a learning, decision or idea about a file, a symbol, a room's folder or the project."""
        return self._run(
            lambda project: store_note(
                project, content, kind=kind, scope_path=path, symbol=symbol, confidence=confidence, tags=tags
            )
        )

    def recall(
        self,
        query: str | None = None,
        *,
        kind: str | None = None,
        limit: int = 10,
        since: str | None = None,
        until: str | None = None,
    ) -> dict[str, Any]:
        """Search what has been remembered. `since` and `until` take a date, or an age such as `7d`."""
        return self._run(
            lambda project: recall(project, query, kind=kind, limit=limit, since=since, until=until)
        )

    def close(self) -> None:
        """End the worker processes. Leaving a `with` block does the same."""
        self._project.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, operation: Callable[[Project], Document]) -> dict[str, Any]:
        with self._project.operation() as project:
            plain: dict[str, Any] = msgspec.to_builtins(masked_answer(operation(project)))
            warnings = list(project.workspace.warnings)
        return plain | {"warnings": warnings} if warnings else plain
