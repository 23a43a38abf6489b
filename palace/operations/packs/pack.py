"""A context pack: a little code and many leads for a goal, within a token budget."""

import functools
from collections.abc import Sequence

from palace.errors import PalaceError
from palace.index.rooms.profiles import RoomProfiles
from palace.index.snapshot import FileEntry, Index
from palace.operations.arguments import file_filter, positive, query_of
from palace.operations.change_set import ChangeSet
from palace.operations.packs.notes import with_notes
from palace.operations.packs.overview import overview_pack
from palace.operations.packs.plan import Plan, as_many_as_fit, plan_for_diff, plan_for_goal
from palace.operations.packs.saved import RENDERERS, PackFormat
from palace.operations.provenance import provenance
from palace.project import Project
from palace.retrieval.overview.goals import asks_for_overview
from palace.retrieval.pack.confidence import missing_from
from palace.retrieval.pack.forecast import forecast
from palace.retrieval.pack.leads import Leads
from palace.retrieval.pack.packing import Packer, Sent
from palace.retrieval.pack.pieces import USUAL_BUDGET, Piece
from palace.retrieval.pack.review_packing import with_review
from palace.retrieval.search.pipeline import Ranking, search
from palace.workspace.secrets.masking import mask_secrets
from palace_outputs.documents.code.pack import (
    Budget,
    ContextPack,
    PackedFile,
    PackedGuardrails,
    PackedRoom,
)
from palace_scanners.summaries import shorten

GOAL_CHARACTERS = 300
PACK_BUDGET = 8000
"""The ceiling of a pack for a reader who can't ask again, and of one for a diff."""


def build_pack(
    project: Project,
    goal: str,
    diff: str | None = None,
    max_tokens: int | None = PACK_BUDGET,
    format: PackFormat = "json",
    room: str | None = None,
    *,
    names: Sequence[str] = (),
    path: str | None = None,
    sent: Sent = (),
) -> ContextPack:
    """Without `max_tokens` the pack sizes itself. Code in `sent` becomes a lead."""
    query = query_of(goal, names)
    if not goal.strip() and not query.names and diff is None:
        raise PalaceError("The goal is empty. Say what the task is, or give a range.")
    usual = USUAL_BUDGET if diff is None else PACK_BUDGET
    budget = usual if max_tokens is None else positive("The token budget", max_tokens)

    def pack(index: Index) -> ContextPack:
        ranking = search(index, query, keep=file_filter(index, room, path))
        expected, profiles = forecast(ranking), RoomProfiles(index)
        plan = plan_for_goal(expected, budget, room)
        if diff is not None:
            changes = ChangeSet(project.workspace, diff)
            plan = plan_for_diff(ranking.candidates, changes, plan, budget, is_lean=max_tokens is None)
        leads = Leads(expected, weak=plan.match == "weak", ranked=diff is None)
        hits = {hit.file: hit for hit in ranking.hits}

        @functools.cache
        def describe_file(file: FileEntry) -> PackedFile:
            in_scope = plan.editable is None or file.path in plan.editable
            why = plan.why.get(file) or (
                ranking.reasons.why(hits[file], most=2) if file in hits else expected.files[file].tie
            )
            return PackedFile(
                path=file.path,
                hash=index.details(file).hash,
                room=index.rooms.room_of(file.path),
                editable=in_scope and project.workspace.guardrails.editable(file.path),
                why=why,
                outline=[],
                excerpts=[],
            )

        @functools.cache
        def describe_room(name: str) -> PackedRoom:
            if format == "markdown":  # which shows no rooms
                return PackedRoom(name=name, summary="", entry_points=[])
            summary, entry_points = profiles.introduction(name)
            return PackedRoom(name=name, summary=summary, entry_points=entry_points[:1])

        frame = _frame(
            ranking, query.text or ", ".join(query.names) or f"Review the changes in {diff}", plan, budget
        )
        if diff is None and not room and not path and asks_for_overview(goal, project.workspace.root.name):
            return overview_pack(project, index, frame, query, RENDERERS[format])
        packer = Packer(
            ranking.candidates, leads, RENDERERS[format], describe_file, describe_room, sent, plan.layers
        )

        def fill(frame: ContextPack, pieces: list[Piece]) -> ContextPack:
            reviewed = with_review(frame, plan.review, packer) if plan.review else frame
            return packer.pack(reviewed, pieces, plan.connections)

        draft = fill(frame, plan.pieces)
        if (noted := with_notes(project, index, frame, draft, query)) is frame:
            return draft
        # Only the draft's files, so that no file is packed without its notes.
        noted_paths = {*draft.files_referenced, *(each[0] for each in sent)}
        kept = [piece for piece in plan.pieces if piece.found.file.path in noted_paths]
        return fill(noted, kept)

    return project.index.answer(pack)


def _frame(ranking: Ranking, goal: str, plan: Plan, max_tokens: int) -> ContextPack:
    index = ranking.candidates.index
    guardrails = index.workspace.guardrails
    hidden = as_many_as_fit(list(guardrails.do_not_touch_globs), max_tokens)
    read_only = as_many_as_fit(list(guardrails.read_only_globs), max_tokens)
    unlisted = (
        len(guardrails.do_not_touch_globs) + len(guardrails.read_only_globs) - len(hidden) - len(read_only)
    )
    return ContextPack(
        goal=shorten(mask_secrets(goal.strip()), min(GOAL_CHARACTERS, max(40, max_tokens // 10))),
        match=plan.match,
        missing=as_many_as_fit([mask_secrets(name) for name in missing_from(ranking)], max_tokens),
        scope=plan.scope,
        scan_id=index.summary.scan_id,
        scan_time=index.summary.scan_time,
        provenance=provenance(index.workspace),
        budget=Budget(max_tokens=max_tokens, used_tokens=0, omitted=plan.left_out + unlisted),
        rooms_visited=[],
        rooms=[],
        files_referenced=[],
        files=[],
        guardrails=PackedGuardrails(do_not_touch_globs=hidden, read_only_globs=read_only),
    )
