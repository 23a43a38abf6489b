"""Chooses the commands that build, test, lint and run a project. Nothing here runs one."""

from palace.index.roles import Role
from palace.index.snapshot import Index
from palace.retrieval.overview.conventions import by_convention
from palace.retrieval.overview.scripts import in_ci, in_guides
from palace.retrieval.overview.tasks import defined_tasks
from palace_outputs.documents.code.overview import PURPOSES, Command

MAX_PER_PURPOSE = 3
MINOR_SHARE = 0.25
"""Below this share of the source files, JavaScript is a sideline, and `package.json` doesn't lead."""

_SCRIPT_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte")


def commands_of(index: Index, entry_points: list[str]) -> list[Command]:
    """For each purpose, take the first source that has a command: tasks, guides, CI, then convention."""
    sources = [*defined_tasks(index), in_guides(index), in_ci(index), *by_convention(index, entry_points)]
    sidelines = []
    if not _is_mostly_javascript(index):
        sidelines = [command for source in sources for command in source if command.source == "package.json"]
    chosen: list[Command] = []
    for purpose in PURPOSES:
        offers = ([c for c in source if c.purpose == purpose and c not in sidelines] for source in sources)
        best: list[Command] = next(filter(None, offers), [])
        chosen += [*best, *(c for c in sidelines if c.purpose == purpose)][:MAX_PER_PURPOSE]
    return chosen


def _is_mostly_javascript(index: Index) -> bool:
    paths = [path for path, file in index.catalog.by_path.items() if file.role == Role.SOURCE]
    return sum(path.endswith(_SCRIPT_SUFFIXES) for path in paths) >= MINOR_SHARE * len(paths)
