"""The state of the index, and where things are kept."""

from palace.index.snapshot import Index
from palace.memory.storage.locations import FILE_NAME, home, project_file, team_address
from palace.operations.changes.saved_signal import outdated_signal
from palace.project import Project
from palace.version import __version__
from palace_outputs.documents.index import Status


def status(project: Project) -> Status:
    workspace = project.workspace
    summary, drift = project.index.inspect()
    room_count, languages = project.index.read(_contents) if summary else (0, {})
    return Status(
        version=__version__,
        root=str(workspace.root),
        project=workspace.name,
        fresh=summary is not None and not drift.is_stale,
        changed_count=len(drift.added) + len(drift.modified) + len(drift.deleted),
        scan_id=summary.scan_id if summary else None,
        scan_time=summary.scan_time if summary else None,
        commit=summary.commit if summary else None,
        file_count=summary.file_count if summary else 0,
        symbol_count=summary.symbol_count if summary else 0,
        room_count=room_count,
        languages=languages,
        outdated_signal=outdated_signal(workspace),
        locations={
            "index": str(workspace.index_dir),
            "outputs": str(workspace.outputs_dir),
            "memory": team_address() or str(project_file(workspace)),
            "personal memory": str(home() / FILE_NAME),
        },
    )


def _contents(index: Index) -> tuple[int, dict[str, int]]:
    return len(index.room_names), index.languages()
