"""The `palace ci` commands, which work on a fresh checkout."""

from typing import Annotated, Literal

import typer

from palace.cli.commands.code.pack import write_pack
from palace.cli.run import RANGE_HELP, MaxTokens, PackFormat, Range, Run, refuse
from palace.errors import PalaceError
from palace.operations.admin.scan import scan
from palace.operations.changes.change_signal import change_signal
from palace.operations.changes.check import check
from palace_outputs.document import Document
from palace_outputs.render.markdown import to_markdown


def signal(
    run: Run,
    diff: Range,
    output_format: Annotated[
        Literal["json", "markdown"] | None,
        typer.Option("--format", help="Print it in this format. Markdown suits a CI step summary."),
    ] = None,
) -> Document:
    """Report what a range of commits changed, and what that affects.

    Writes .palace/outputs/change-signal.json.
    """
    if output_format == "markdown":
        refuse("with --format markdown", {"--json": run.as_json})
        run.render = to_markdown
    run.as_json |= output_format == "json"
    signal = change_signal(run.project, diff)
    if run.project.workspace.can_save("change signal"):
        run.written = ".palace/outputs/change-signal.json"
    return signal


def verify(
    run: Run,
    diff: Annotated[str | None, typer.Option("--diff", metavar="RANGE", help=RANGE_HELP)] = None,
    staged: Annotated[
        bool, typer.Option("--staged", help="Check what is staged, as in a pre-commit hook.")
    ] = False,
) -> Document:
    """Scan, then check that a range of commits, or what is staged, breaks no guardrail."""
    if staged:
        refuse("with --staged", {"--diff": diff})
    elif diff is None:
        raise PalaceError("There is nothing to verify. Give --diff RANGE, or --staged.")
    scan(run.project)
    return check(run.project, diff=diff, staged=staged)


def collect(run: Run, diff: Range, max_tokens: MaxTokens = None, pack_format: PackFormat = None) -> Document:
    """Scan, then write a context pack for a range of commits."""
    scan(run.project)
    return write_pack(run, "", diff, max_tokens, pack_format)
