"""`palace hook` as help and the reference see it."""

from typing import Annotated

import typer

from palace.cli.hook import run_hook
from palace.cli.run import Run


def hook(
    run: Run,
    event: Annotated[
        str, typer.Argument(metavar="EVENT", help="session-start, pre-edit, post-edit or session-end.")
    ],
) -> None:
    """Answer one of Claude Code's hooks, given its JSON on stdin.

    Exits 0 whatever goes wrong.
    """
    run_hook([event, "--root", run.root] if run.root else [event])
