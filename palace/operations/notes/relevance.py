"""Whether a note on the whole project has anything to do with a file or a task."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from palace.index.snapshot import Index
from palace.memory.records import Record
from palace.memory.storage.store import Store, searched_terms
from palace.operations.notes.anchored import INHERITED_KINDS, KNOWLEDGE, MAX_PER_PLACE, by_importance, present
from palace.project import Project
from palace_outputs.documents.notes import Note
from palace_scanners.terms import terms_of

MAX_JUDGED = 300
"""This many of the most trusted project-wide notes are compared with a file."""
MIN_SHARED_TERMS = 2


def project_notes_for(project: Project, stores: list[Store], path: str) -> tuple[list[Note], int]:
    """The project-wide notes that concern a file, and how many more do."""
    selection = replace(KNOWLEDGE, scope="palace", kinds=INHERITED_KINDS)
    records = [record for store in stores for record in store.find(selection, "confidence", MAX_JUDGED)]
    if not records:
        return [], 0
    names = [*_path_names(path), *(project.index.last_scan(lambda index: _names_in(index, path)) or ())]
    whole, parts = _whole_terms(names), set(terms_of(" ".join(names)))
    related = [record for record in records if _is_related(record, whole, parts)]
    notes = [note for note in present(project, related[:MAX_PER_PLACE]) if note.scope != "file"]
    return by_importance(notes), len(related[MAX_PER_PLACE:])


def concerns_task(record: Record, task: str, places: Iterable[tuple[str, str]]) -> bool:
    """Whether a note shares more with a task than one chance word. `places` are its paths and symbols."""
    asked = set(terms_of(task))
    names = " ".join(name for path, symbol in places for name in (*_path_names(path), symbol))
    telling = asked if len(asked) <= MIN_SHARED_TERMS else asked & set(terms_of(names))
    return _is_related(record, telling, asked)


def _is_related(record: Record, telling: set[str], others: set[str]) -> bool:
    terms = set(searched_terms(record))
    return bool(terms & telling) or len(terms & others) >= MIN_SHARED_TERMS


def _whole_terms(names: Iterable[str]) -> set[str]:
    """The term for each name as a whole, which `terms_of` gives after those of its parts."""
    return {term for name in names for term in terms_of(name)[-1:]}


def _path_names(path: str) -> list[str]:
    """The names of a file and of its own folder. The folders above are shared by too many files."""
    file = PurePosixPath(path)
    return [file.stem, file.parent.name]


def _names_in(index: Index, path: str) -> list[str]:
    """What a file defines and imports."""
    if not (file := index.catalog.by_path.get(path)):
        return []
    imported = [name for each in index.import_statements(file) for name in (each.module, each.name)]
    return [*(symbol.name for symbol in index.symbols(file)), *imported]
