"""Build or update the index."""

from palace.index.snapshot import Index
from palace.memory.markdown.copies import refresh_copies
from palace.project import Project
from palace.workspace.files.safe_io import write_atomically
from palace_outputs.document import to_json
from palace_outputs.documents.index import ScanReport, Skipped


def scan(project: Project, full: bool = False) -> ScanReport:
    project.index.warm_up()
    _ = project.workspace.curated_rooms  # a broken room file fails before the work, not after it
    updated = project.index.scan(full=full)
    refresh_copies(project.memory, thorough=True)
    return project.index.read(lambda index: _report(index, updated))


def save_report(index: Index, updated: int) -> None:
    write_atomically(index.workspace.index_dir / "scan.json", to_json(_report(index, updated)).encode())


def _report(index: Index, updated: int) -> ScanReport:
    summary = index.summary
    return ScanReport(
        scan_id=summary.scan_id,
        scan_time=summary.scan_time,
        commit=summary.commit,
        file_count=summary.file_count,
        symbol_count=summary.symbol_count,
        relationship_count=summary.relationship_count,
        room_count=len(index.room_names),
        updated_count=updated,
        skipped=[Skipped(path=path, reason=reason) for path, reason in summary.skipped.items()],
    )
