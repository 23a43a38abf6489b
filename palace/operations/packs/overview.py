"""An overview of a project, by itself or as the answer to a pack's goal."""

from collections.abc import Callable
from dataclasses import asdict

from msgspec.structs import replace

from palace.errors import PalaceError
from palace.index.rooms.guides import guides
from palace.index.rooms.profiles import RoomProfiles
from palace.index.snapshot import Index
from palace.operations.packs.notes import with_notes
from palace.project import Project
from palace.retrieval.overview.commands import commands_of
from palace.retrieval.overview.introduction import by_weight, project_summary, starting_points
from palace.retrieval.query import Query
from palace.workspace.files.own_outputs import is_only_own_rules
from palace_outputs.document import Document
from palace_outputs.documents.code.overview import Overview
from palace_outputs.documents.code.pack import ContextPack
from palace_outputs.documents.code.search import Room
from palace_outputs.render.budget import BudgetTooSmallError, fit
from palace_outputs.tokens import estimate_tokens


def overview(project: Project) -> Overview:
    return project.index.answer(_overview)


def _overview(index: Index) -> Overview:
    profiles = RoomProfiles(index)
    rooms = by_weight(profiles)
    entry_points = starting_points(rooms)
    return Overview(
        scan_id=index.summary.scan_id,
        summary=project_summary(index),
        commands=commands_of(index, entry_points),
        entry_points=entry_points,
        documents=[file.path for file in guides(index) if not is_only_own_rules(index.text(file))],
        rooms=[Room(**asdict(profiles.profile(room.name))) for room in rooms],
    )


def overview_pack(
    project: Project, index: Index, frame: ContextPack, query: Query, render: Callable[[Document], str]
) -> ContextPack:
    """Fill a pack's frame with as much of the overview as fits its budget."""
    whole, limit = _overview(index), frame.budget.max_tokens
    # The count is part of what is counted, so it is measured at the limit's width.
    budget = replace(frame.budget, used_tokens=limit)
    frame = replace(frame, match="strong" if whole.commands else "fair", missing=[], budget=budget)
    frame = with_notes(project, index, frame, frame, query)

    def written(part: Document) -> str:
        return render(replace(frame, overview=part))

    try:
        kept = fit(whole, written, limit)
    except BudgetTooSmallError as error:
        raise PalaceError(f"{error} Give a larger budget.") from error
    used = estimate_tokens(written(kept))
    return replace(frame, overview=kept, budget=replace(frame.budget, used_tokens=used))
