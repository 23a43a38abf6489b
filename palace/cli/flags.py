"""Flags and checks that several commands share."""

from typing import Annotated, Literal

import typer

from palace.errors import PalaceError

PACK_TOKENS = 8000
RANGE_HELP = "A..B, A...B, or one revision against the working tree."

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

Space = Annotated[str, typer.Option(metavar="NAME", help="The space of memory.")]


def refuse(reason: str, flags: dict[str, object]) -> None:
    """Fail if any of these flags was given: one that is silently ignored misleads."""
    if given := [flag for flag, value in flags.items() if value is not None and value is not False]:
        raise PalaceError(f"{', '.join(given)} can't be used {reason}.")
