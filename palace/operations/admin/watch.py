"""Keep the index fresh until interrupted."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from palace.errors import PalaceError
from palace.index.watch.watcher import Watcher
from palace.project import Project

POLL_SECONDS = 1.0
"""How often to look at what no event reports: git's files, the settings, and all files if watching failed."""
SETTLE_SECONDS = 0.1
"""How long to wait for more events, so that one save or checkout causes one scan."""


class Round(NamedTuple):
    updated: int
    file_count: int
    seconds: float
    warnings: list[str]


def watch(project: Project) -> Iterator[Round]:
    """Scan as files change. Yield the first round, and each with an update or a new warning."""
    watcher = project.index.watch(Watcher(project.workspace))
    project.index.share()
    last = _round(project)
    yield last
    while True:
        # Without file events every round lists all files, so wait longer on a large tree.
        if watcher.wait(
            POLL_SECONDS if watcher.is_watching or last.updated else max(POLL_SECONDS, 5 * last.seconds)
        ):
            time.sleep(SETTLE_SECONDS)
        said = last.warnings
        try:
            last = _round(project)
        except (PalaceError, OSError) as error:
            # The settings may be half edited, so keep watching: the next save may fix them.
            last = Round(0, last.file_count, 0, [str(error)])
            time.sleep(POLL_SECONDS)
        news = [warning for warning in last.warnings if warning not in said]
        if last.updated or news:
            yield last._replace(warnings=news)


def _round(project: Project) -> Round:
    started = time.monotonic()
    with project.operation():
        updated = project.index.refresh()
        file_count = project.index.read(lambda index: index.summary.file_count)
        warnings = list(project.workspace.warnings)
        project.workspace.warnings.clear()
    return Round(updated, file_count, time.monotonic() - started, warnings)
