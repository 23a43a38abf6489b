"""Links between records."""

from typing import Literal

from palace.errors import PalaceError
from palace.memory.notes.writing import LINKABLE, SUPERSEDES, add_link, remove_links
from palace.memory.records import ABOUT, Link, Record, Selection
from palace.operations.notes.anchored import present
from palace.operations.notes.holders import holder_of
from palace.operations.notes.store import changed
from palace.project import Project
from palace_outputs.documents.note_review import RecordLink, RecordLinks
from palace_outputs.documents.notes import Changed
from palace_outputs.phrases import code_address

Relation = Literal["supports", "contradicts", "implements", "supersedes", "inspired_by", "related"]
_LISTED = 200


def link_records(
    project: Project, source_id: str, target_id: str, relation: Relation = "related", reason: str = ""
) -> Changed:
    memory = holder_of(project, source_id, target_id).memory
    source, target = (memory.get(each, *LINKABLE) for each in (source_id, target_id))
    add_link(memory, source, relation, target, reason)
    effect = ", which is now retired" if relation == SUPERSEDES else ""
    return changed(source, f"{relation} {target.id}{effect}.")


def unlink_records(
    project: Project, source_id: str, target_id: str, relation: Relation | None = None
) -> Changed:
    """Remove the links from the source to the target. A target that nothing else supersedes is restored."""
    memory = holder_of(project, source_id, target_id).memory
    source, target = (memory.get(each, *LINKABLE) for each in (source_id, target_id))
    links = memory.shared.links(sources=[source.id], target=target.id, relation=relation)
    if not links:
        raise PalaceError(
            f"There is no {f'{relation} ' if relation else ''}link from {source.id} to {target.id}. "
            "Check the relation, and which is the source."
        )
    effect = ", which is in force again" if remove_links(memory, links, target) else ""
    return changed(source, f"unlinked from {target.id}{effect}.")


def links_of(project: Project, record_id: str) -> RecordLinks:
    project = holder_of(project, record_id)
    memory = project.memory
    record = memory.get(record_id, *LINKABLE)
    both = [*memory.shared.links(sources=[record.id]), *memory.shared.links(target=record.id)]
    links = [link for link in both if link.relation != ABOUT]
    wanted = Selection(ids={_other_end(link, record) for link in links[:_LISTED]})
    others = {
        other.id: other for store in memory.refreshed_stores(personal=True) for other in store.find(wanted)
    }
    notes = {note.id: note for note in present(project, list(others.values()))}
    return RecordLinks(
        id=record.id,
        links=[
            RecordLink(
                relation=link.relation,
                direction="out" if link.source == record.id else "in",
                reason=link.detail.get("reason") or "",
                record=notes[other],
            )
            for link in links[:_LISTED]
            if (other := _other_end(link, record)) in notes
        ],
        code=sorted(
            code_address(project.prefix + at.path, at.symbol) for _, at in project.memory.located(record)
        ),
        omitted={"links": len(links) - _LISTED} if len(links) > _LISTED else {},
    )


def _other_end(link: Link, record: Record) -> str:
    return link.target if link.source == record.id else link.source
