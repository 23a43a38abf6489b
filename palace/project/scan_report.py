"""Describes the last scan, and saves that description as `scan.json` beside the index."""

from palace.index.snapshot import Index
from palace_outputs.document import to_json
from palace_outputs.documents.index import ScanReport, Skipped


def save_report(index: Index, updated: int) -> None:
    index.workspace.write(
        index.workspace.index_dir / "scan.json", to_json(scan_report(index, updated)).encode()
    )


def scan_report(index: Index, updated: int) -> ScanReport:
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
        unparsed=[Skipped(path=path, reason=reason) for path, reason in index.unparsed().items()],
        partly_parsed=index.partly_parsed(),
    )
