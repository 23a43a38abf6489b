"""Which memory holds a note: the root's, or that of a clone below it."""

from collections.abc import Sequence

from palace.errors import PalaceError
from palace.memory.records import Record, Selection
from palace.memory.storage.store import Store
from palace.project import Project
from palace.workspace.config.guardrails import Guardrails


def recalled_stores(project: Project, *, personal: bool = False) -> list[Store]:
    """The up-to-date stores of the project and of its clones."""
    own = project.memory.refreshed_stores(personal=personal)
    return [*own, *(store for clone in project.clones() for store in clone.memory.refreshed_stores())]


def by_holder(project: Project, records: Sequence[Record]) -> dict[Project, list[Record]]:
    """Group records that were found in `recalled_stores` by the memory that each came from."""
    holders = _holders(project, [record.id for record in records])
    groups: dict[Project, list[Record]] = {}
    for record in records:
        groups.setdefault(holders[record.id], []).append(record)
    return groups


def holder_of(project: Project, *ids: str) -> Project:
    """The project whose memory holds these records. An unknown id counts as the root's."""
    holders = _holders(project, [each.strip() for each in ids])
    if len(set(holders.values())) > 1:
        for record_id, holder in holders.items():
            holder.memory.get(record_id)  # an unknown id has its own error
        places = ", ".join(f"{each} in {holder.prefix or 'the root'}" for each, holder in holders.items())
        raise PalaceError(f"These are in different repositories' memories: {places}. Give notes of one.")
    return next(iter(holders.values()))


def home_of_new_note(project: Project, file: str, supersedes: str | None) -> Project:
    """Where a note goes: beside the one that it supersedes, or else to the clone that holds its file.

    A note on a file that the root's own guardrails cover stays with the root.
    """
    is_guarded = file and Guardrails.of(project.workspace.config).rule_for(file)
    clone = None if is_guarded else project.clone_holding(file)
    if not supersedes:
        return clone or project
    holder = holder_of(project, supersedes)
    if holder is not project and file and (not clone or clone.prefix != holder.prefix):
        raise PalaceError(
            f"{supersedes} is in the memory of {holder.prefix}, where a note on {file} can't be kept. "
            "Store a separate note on that file."
        )
    return holder


def _holders(project: Project, ids: list[str]) -> dict[str, Project]:
    holders = dict.fromkeys(ids, project)
    if ids and (clones := project.clones()):
        for each in reversed([project, *clones]):  # so that the first to hold an id keeps it
            holders |= {record.id: each for record in each.memory.find(Selection(ids=ids))}
    return holders
