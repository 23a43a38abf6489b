"""Varied calls over the default tools, as an agent makes them in a long day."""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from palace.index.roles import Role
from palace.index.snapshot import Index
from palace.project import Project


def varied_calls(root: Path, seed: int = 0) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield tools and their arguments for ever. The names come from the project's own definitions.

    A file is edited in every third session.
    """

    def definitions(index: Index) -> list[tuple[str, str, int]]:
        files = sorted(file for file in index.catalog.by_id.values() if file.role == Role.SOURCE)
        return [(f.path, s.name, s.line) for f in files if f.path.endswith(".py") for s in index.symbols(f)]

    with Project(root) as project:
        defined = project.index.answer(definitions)
    chance = random.Random(seed)
    for session in itertools.count():
        path, name, line = chance.choice(defined)
        words = " ".join(chance.choice(defined)[1].replace("_", " ") for _ in range(4))
        place = f"{path}:{line}"
        if session % 3 == 0:
            with (root / path).open("a") as file:
                file.write(f"# {words}\n")
        yield "session_start", {"agentType": "agent", "goal": words}
        calls: list[tuple[str, dict[str, Any]]] = [
            ("brief", {"path": path}),
            ("explore", {"query": words}),
            ("explore", {"query": name, "match": "exact"}),
            ("explore_context", {"goal": f"Change {name} so that {words}"}),
            ("explore_symbol", {"name": place}),
            ("explore_uses", {"symbol": place}),
            ("explore_callers", {"symbol": place}),
            ("explore_impact", {"file": path}),
            ("explore_rooms", {}),
            ("store", {"content": f"{name} needs {words}", "scope": "file", "scopePath": path}),
            ("recall", {"query": words}),
            ("context_auto_inject", {"filePath": path}),
            ("session_log", {"kind": "file_read", "target": path}),
            ("session_conflict", {"path": path}),
        ]
        yield from chance.sample(calls, len(calls))
        yield "session_end", {"summary": words}
