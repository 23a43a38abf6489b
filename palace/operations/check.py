"""Is the index fresh, and does a range keep to the guardrails?"""

from palace.operations.project import Project
from palace.operations.saved_signal import outdated_signal
from palace_outputs.state import Change, CheckReport


def check(project: Project, strict: bool = False, diff: str | None = None) -> CheckReport:
    workspace = project.workspace
    _ = workspace.curated_rooms  # reading them is what validates them
    violations = []
    if diff is not None:
        from palace.operations.ranges import ChangeSet

        violations = ChangeSet(workspace, diff).violations
    summary, drift = project.index.inspect(strict=strict)
    changes = [Change(path=path, status="added") for path in drift.added]
    changes += [Change(path=path, status="modified") for path in drift.modified]
    changes += [Change(path=path, status="deleted") for path in drift.deleted]
    fresh = summary is not None and not changes
    return CheckReport(
        fresh=fresh,
        scan_id=summary.scan_id if summary else None,
        changes=sorted(changes, key=lambda change: change.path),
        violations=violations,
        diff_range=diff,
        outdated_signal=outdated_signal(workspace),
        remedy=None if fresh else "palace scan",
    )
