"""Links between records."""

from typing import Literal

from palace.errors import PalaceError
from palace.memory.admission import admit_text
from palace.memory.records import ABOUT, NOTE_KINDS, PERSONAL, Link, Record, Selection
from palace.operations.notes.anchored import located, present
from palace.operations.notes.store import changed
from palace.project import Project
from palace_outputs.documents.note_review import RecordLink, RecordLinks
from palace_outputs.documents.notes import Changed

Relation = Literal["supports", "contradicts", "implements", "supersedes", "inspired_by", "related"]
LINKABLE = (*NOTE_KINDS, "postmortem")
_LISTED = 200


def link_records(
    project: Project, source_id: str, target_id: str, relation: Relation = "related", reason: str = ""
) -> Changed:
    memory = project.memory
    source, target = (memory.get(each, *LINKABLE) for each in (source_id, target_id))
    if source.id == target.id:
        raise PalaceError(f"{source.id} can't be linked to itself. Give two different ids.")
    if relation == "supersedes" and not source.is_live:
        raise PalaceError(f"{source.id} is {source.status}, so it can't supersede. Give a record in force.")
    if relation == "supersedes" and target.space == PERSONAL != source.space:
        raise PalaceError(f"{target.id} is personal, and other projects use it. Link it as `contradicts`.")
    admit_text(reason)
    with memory.shared.transaction():
        earlier = memory.shared.links(sources=[source.id], target=target.id, relation=relation)
        detail = (earlier[0].detail if earlier else {}) | (
            {"reason": reason.strip()} if reason.strip() else {}
        )
        if relation == "supersedes" and target.is_live:
            detail["targetWas"] = target.status
            memory.update(target, status="superseded")
        memory.shared.link(Link(source=source.id, relation=relation, target=target.id, detail=detail))
    return changed(source, f"{relation} {target.id}{', which is now retired' * (relation == 'supersedes')}.")


def unlink_records(
    project: Project, source_id: str, target_id: str, relation: Relation | None = None
) -> Changed:
    """Every link from the source to the target, or one. What it alone had superseded comes back."""
    memory, store = project.memory, project.memory.shared
    source, target = (memory.get(each, *LINKABLE) for each in (source_id, target_id))
    links = store.links(sources=[source.id], target=target.id, relation=relation)
    if not links:
        raise PalaceError(
            f"There is no {f'{relation} ' if relation else ''}link from {source.id} to {target.id}. "
            "Check the relation, and which is the source."
        )
    message = f"unlinked from {target.id}."
    with store.transaction():
        for link in links:
            store.unlink(link)
        undone = next((link for link in links if link.relation == "supersedes"), None)
        if (
            undone
            and target.status == "superseded"
            and not store.links(target=target.id, relation="supersedes")
        ):
            was = "open" if target.kind == "postmortem" else "active"
            memory.update(target, status=undone.detail.get("targetWas", was))
            message = f"unlinked from {target.id}, which is in force again."
    return changed(source, message)


def links_of(project: Project, record_id: str) -> RecordLinks:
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
        code=sorted("::".join(filter(None, (at.path, at.symbol))) for _, at in located(project, record)),
        omitted={"links": len(links) - _LISTED} if len(links) > _LISTED else {},
    )


def _other_end(link: Link, record: Record) -> str:
    return link.target if link.source == record.id else link.source
