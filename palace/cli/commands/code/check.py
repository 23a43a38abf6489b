"""The `palace check` command."""

from typing import Annotated

import typer

from palace.cli.run import RANGE_HELP, Run, refuse
from palace.cli.table import load_mode
from palace.operations.changes.check import check
from palace_outputs.document import Document


def run_check(
    run: Run,
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="With --pack: the pack. Default: the last one written."),
    ] = None,
    fast: Annotated[
        bool, typer.Option("--fast", help="Hash only files whose size or times changed. The default.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Hash every file.")] = False,
    diff: Annotated[
        str | None, typer.Option(metavar="RANGE", help=f"Also enforce guardrails on a range: {RANGE_HELP}")
    ] = None,
    pack: Annotated[bool, typer.Option("--pack", help="Check a context pack instead of the index.")] = False,
) -> Document:
    """Check whether the index or a context pack is up to date.

    It changes nothing, and exits with 1 if something is stale or a guardrail is broken.
    """
    if pack:
        refuse("with --pack", {"--fast": fast, "--strict": strict, "--diff": diff})
        return load_mode("check --pack")(run, file)
    refuse("without --pack", {"FILE": file})
    if strict:
        refuse("with --strict", {"--fast": fast})
    return check(run.project, strict=strict, diff=diff)
