"""The team's decision records and rules for the code that an answer shows."""

from collections.abc import Sequence

from palace.errors import PalaceError
from palace.index.snapshot import Index
from palace.operations.notes.guidance import brief_guidance
from palace.project import Project
from palace.retrieval.definitions import definitions_named
from palace.workspace.guidance.finder import GuidanceFinder
from palace_outputs.documents.guidance import Guidance


def guidance_for(project: Project, index: Index, shown: Sequence[tuple[str, str]]) -> list[Guidance]:
    """`shown` holds the path and the qualified symbol of each excerpt, the most important first."""

    def means_symbol(path: str, name: str) -> bool:
        """The name must be the symbol's or its type's, and no other file may define it."""
        is_shown = any(file == path and f".{name}." in f".{symbol}." for file, symbol in shown)
        return is_shown and _is_only_in(index, name, path)

    return brief_guidance(project, (path for path, _ in shown), means_symbol)


def symbols_in_records(project: Project, path: str) -> set[str]:
    """Return the names in decision records that mean a file's symbols. Without any, the index stays shut."""
    if not (names := GuidanceFinder(project.workspace).quoted_names(path)):
        return set()
    try:
        return project.index.answer(lambda index: {name for name in names if _is_only_in(index, name, path)})
    except PalaceError as error:
        project.workspace.warn(f"Decision records were matched by path alone. {error}")
        return set()


def _is_only_in(index: Index, name: str, path: str) -> bool:
    return {each.file.path for each in definitions_named(index, name, None)} == {path}
