"""Checks that the index is up to date, and that a range of commits keeps to the guardrails."""

import os

from palace.index.floor_plan import ROOT_ROOM
from palace.operations.change_set import ChangeSet, staged_violations
from palace.operations.changes.saved_signal import outdated_signal
from palace.project import Project
from palace_outputs.documents.index import Change, CheckReport


def check(
    project: Project, strict: bool = False, diff: str | None = None, staged: bool = False
) -> CheckReport:
    workspace = project.workspace
    rooms = workspace.curated_rooms  # reading them is what validates them
    violations = staged_violations(workspace) if staged else []
    if diff is not None:
        violations = ChangeSet(workspace, diff).violations
    summary, drift = project.index.inspect(strict=strict)
    if rooms:
        _warn_of_missing_entry_points(project)
        _warn_of_unknown_rooms(project, is_indexed=summary is not None)
    changes = [Change(path=path, status="added") for path in drift.added]
    changes += [Change(path=path, status="modified") for path in drift.modified]
    changes += [Change(path=path, status="deleted") for path in drift.deleted]
    fresh = summary is not None and not drift.is_stale
    return CheckReport(
        fresh=fresh,
        scan_id=summary.scan_id if summary else None,
        changes=sorted(changes, key=lambda change: change.path),
        violations=violations,
        diff_range="--staged" if staged else diff,
        outdated_signal=outdated_signal(workspace),
        remedy=None if fresh else "palace scan",
    )


def _warn_of_missing_entry_points(project: Project) -> None:
    workspace = project.workspace
    for room in workspace.curated_rooms:
        for path in room.entry_points:
            if "*" not in path and not os.path.lexists(workspace.root / path):
                workspace.warn(
                    f"The entry point {path} of the room {room.name!r} doesn't exist. "
                    "Correct `entryPoints` in .palace/rooms/."
                )


def _warn_of_unknown_rooms(project: Project, *, is_indexed: bool) -> None:
    workspace = project.workspace
    mentions = [("`defaultRoom`", workspace.config.default_room)]
    mentions += [
        (f"`dependsOn` of the room {room.name!r}", name)
        for room in workspace.curated_rooms
        for name in room.depends_on
    ]
    known = {"", ROOT_ROOM, *(room.name for room in workspace.curated_rooms)}
    # Any other name may be a detected room, which only the index knows.
    if not is_indexed or all(name in known for _, name in mentions):
        return
    known.update(project.index.read(lambda index: list(index.rooms.detected.values())))
    for where, name in mentions:
        if name not in known:
            workspace.warn(f"{where} names {name!r}, which is not a room. See `palace explore --rooms`.")
