"""Build or update the index."""

from palace.memory.markdown.copies import refresh_copies
from palace.project import Project
from palace.project.scan_report import scan_report
from palace_outputs.documents.index import ScanReport


def scan(project: Project, full: bool = False) -> ScanReport:
    project.index.warm_up()
    _ = project.workspace.curated_rooms  # a broken room file fails before the work, not after it
    updated = project.index.scan(full=full)
    refresh_copies(project.memory, thorough=True)
    return project.index.read(lambda index: scan_report(index, updated))
