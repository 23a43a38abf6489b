"""A progress bar on stderr, for scans that are long enough to want one."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

# Fewer files than this are read in less time than rich takes to import.
_FILES_WORTH_A_BAR = 100


class ProgressBar:
    def __init__(self) -> None:
        self._shown: Progress | None = None

    def update(self, done: int, total: int) -> None:
        if self._shown is None and total - done >= _FILES_WORTH_A_BAR:
            self._shown = _start()
        if self._shown is not None:
            self._shown.update(self._shown.task_ids[0], completed=done, total=total)

    def close(self) -> None:
        if self._shown is not None:
            self._shown.stop()
            self._shown = None


def _start() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    progress = Progress(
        "Scanning",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    progress.add_task("scan")
    progress.start()
    return progress
