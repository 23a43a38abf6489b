"""The `Run` that every command is given, and the flags that several commands share."""

import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import Annotated, Literal, Self

import typer

from palace.cli import streams
from palace.cli.progress import ProgressBar
from palace.errors import PalaceError
from palace.memory.access import View, checked_space
from palace.project import Project
from palace.workspace.waiting import Patience, waiting
from palace_outputs.blocks import Text, name
from palace_outputs.document import Document, to_json
from palace_outputs.render.terminal import blocks_to_terminal, to_terminal

# A program that reads a pipe has no screen width, so its lines should rarely be wrapped or cut.
PIPE_WIDTH = 400


class Run:
    """One run of a command. It opens the project, and holds the command's choices on how to print."""

    def __init__(self, root: str | None, as_json: bool) -> None:
        self.root = root
        self.as_json = as_json
        self.render: Callable[[Document], str] | None = None
        """Writes the answer in another form than terminal text."""
        self.written: str | None = None
        """A file that the command wrote, to be named under its summary."""
        self.max_tokens: int | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(waiting(Patience(tell=lambda text: streams.complain("warning", text))))
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @cached_property
    def project(self) -> Project:
        """The project, opened on first use so that a mistake in the flags is reported at once."""
        project = self._cleanup.enter_context(Project(self.root))
        self._cleanup.callback(self._print_warnings, project)
        if sys.stderr.isatty():
            bar = ProgressBar()
            project.report_progress(bar.update)
            self._cleanup.callback(bar.close)
        return project

    def project_in(self, space: str) -> Project:
        return self.project.seen_as(View(checked_space(space)))

    def show(self, document: Document) -> None:
        if self.as_json:
            streams.emit(to_json(document))
        elif self.render:
            streams.emit(self.render(document))
        else:
            color = streams.wants_color(sys.stdout)
            width = shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPE_WIDTH
            streams.emit(to_terminal(document, color, width))
            if self.written:
                streams.emit(blocks_to_terminal([Text("Written to ", name(self.written))], color, width))

    @staticmethod
    def _print_warnings(project: Project) -> None:
        for warning in dict.fromkeys(project.workspace.warnings):
            streams.complain("warning", warning)


PACK_TOKENS = 8000
RANGE_HELP = "A..B, A...B, or one revision to compare with the working tree."

Range = Annotated[str, typer.Option("--diff", metavar="RANGE", help=RANGE_HELP)]
MaxTokens = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help=f"The answer's budget in tokens. For a pack, {PACK_TOKENS} by default."
    ),
]
PackFormat = Annotated[
    Literal["json", "markdown"] | None,
    typer.Option("--format", help="The format of the pack's file. Default: json."),
]

Space = Annotated[str, typer.Option(metavar="NAME", help="The named space of memory to work in.")]


def refuse(reason: str, flags: dict[str, object]) -> None:
    """Raise an error if any of these flags was given, because silently ignoring a flag would mislead."""
    if given := [flag for flag, value in flags.items() if value is not None and value is not False]:
        raise PalaceError(f"{', '.join(given)} can't be used {reason}.")
