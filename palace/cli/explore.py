"""`palace explore`."""

from typing import Annotated, Literal

import typer

from palace.cli.flags import PACK_TOKENS, RANGE_HELP, MaxTokens, PackFormat, refuse
from palace.cli.run import Run
from palace.cli.streams import text_argument
from palace.workspace.errors import PalaceError
from palace_outputs.document import Document

_RESULTS = 10


def explore(
    run: Run,
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help="A task in words, a symbol or a path; - reads standard input."),
    ] = None,
    room: Annotated[str | None, typer.Option(metavar="NAME", help="Look only in this room.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"How many files to list. Default: {_RESULTS}.")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Write a context pack to .palace/outputs/.")] = False,
    diff: Annotated[
        str | None, typer.Option(metavar="RANGE", help=f"Scope the pack to a range: {RANGE_HELP}")
    ] = None,
    max_tokens: MaxTokens = None,
    pack_format: PackFormat = None,
    rooms: Annotated[
        bool, typer.Option("--rooms", help="List rooms, their entry points and what they depend on.")
    ] = False,
) -> Document:
    """Find the code for a task, or pack it for an agent.

    Scans first when the index is missing or stale.
    """
    pack_flags: dict[str, object] = {"--diff": diff, "--max-tokens": max_tokens, "--format": pack_format}
    if rooms:
        refuse("with --rooms", {"QUERY": query or None, "--full": full, "--limit": limit, **pack_flags})
        from palace.operations.rooms import list_rooms, room_contents

        return list_rooms(run.project) if room is None else room_contents(run.project, room)

    if full:
        refuse("with --full, whose size is set by --max-tokens", {"--limit": limit})
    else:
        refuse("without --full", pack_flags)
    words = text_argument(" ".join(query or []))
    if not words and diff is None:
        raise PalaceError('Say what to look for, as in: palace explore "where are passwords checked"')
    if full:
        return write_pack(run, words, diff, max_tokens, pack_format, room)
    from palace.operations.explore import explore

    return explore(run.project, words, limit=limit or _RESULTS, room=room)


def write_pack(
    run: Run,
    goal: str,
    diff: str | None,
    max_tokens: int | None,
    pack_format: Literal["json", "markdown"] | None,
    room: str | None = None,
) -> Document:
    from palace.operations.pack import build_pack
    from palace.operations.saved_pack import save_pack

    budget = max_tokens or PACK_TOKENS
    pack = build_pack(run.project, goal, diff, budget, pack_format or "json", room)
    run.written = save_pack(run.project, pack, pack_format or "json")
    if run.as_json and pack_format == "markdown":
        # JSON takes more tokens than Markdown, so the pack in the file would break the budget on stdout.
        return build_pack(run.project, goal, diff, budget, "json", room)
    return pack
