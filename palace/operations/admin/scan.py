"""Build or update the index."""

from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from palace.index.history.log import history_gap
from palace.project import Project
from palace.project.scan_report import scan_report
from palace.workspace.listing import ignored_clones
from palace_outputs.documents.index import ScanReport


def scan(project: Project, full: bool = False) -> ScanReport:
    project.index.warm_up()
    _ = project.workspace.curated_rooms  # a broken room file fails before the work, not after it
    with ThreadPoolExecutor(1) as thread:  # git walks the tree again for this, so it runs beside the scan
        ignored = thread.submit(ignored_clones, project.workspace)
        updated = project.index.scan(full=full)
    if gap := history_gap(project.workspace.root):
        project.workspace.warn(gap)
    project.memory.refresh_copies(thorough=True)
    report = project.index.read(lambda index: scan_report(index, updated))
    return replace(report, ignored_repositories=ignored.result())
