"""The `palace explore` command."""

from typing import Annotated, Literal

import typer

from palace.cli.run import RANGE_HELP, MaxTokens, PackFormat, Run, refuse
from palace.cli.streams import text_argument
from palace.cli.table import load_mode
from palace.errors import PalaceError
from palace.operations.code.explore import explore
from palace_outputs.document import Document

_RESULTS = 10
_SCREEN_TOKENS = 3000
# Each mode, with the flags that it takes. The last is a plain search.
_MODES = {
    "--map": ("--file", "--depth", "--direction", "--max-tokens"),
    "--uses": ("--file", "--kind", "--path", "--offset", "--max-tokens"),
    "--exact": ("QUERY", "--path", "--room", "--limit", "--no-tests", "--max-tokens"),
    "--regex": ("QUERY", "--path", "--room", "--limit", "--no-tests", "--max-tokens"),
    "--impact": ("--file", "--max-tokens"),
    "--history": ("--file", "--max-tokens"),
    "--rooms": ("--room",),
    "--routes": ("--path", "--max-tokens"),
    "--full": ("QUERY", "--name", "--path", "--room", "--diff", "--max-tokens", "--format"),
    "": ("QUERY", "--name", "--path", "--room", "--limit", "--fuzzy", "--explain", "--no-tests"),
}


def run_explore(
    run: Run,
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help="A task in words, a symbol or a path; - reads standard input."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--name",
            metavar="TEXT",
            help="An identifier or exact string to look for, even a guess. Repeatable.",
        ),
    ] = None,
    path: Annotated[
        str | None, typer.Option("--path", metavar="GLOB", help="Look only under this folder or glob.")
    ] = None,
    room: Annotated[
        str | None, typer.Option(metavar="NAME", help="Look only in this room (area of code).")
    ] = None,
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
    routes: Annotated[bool, typer.Option("--routes", help="List HTTP routes and their handlers.")] = False,
    fuzzy: Annotated[bool, typer.Option("--fuzzy", help="Correct misspelt words in the query.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show what each ranking feature adds to a score.")
    ] = False,
    symbol: Annotated[
        str | None, typer.Option("--map", metavar="SYMBOL", help="Show this symbol's callers and callees.")
    ] = None,
    uses: Annotated[
        str | None, typer.Option("--uses", metavar="SYMBOL", help="List every line that uses this symbol.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="For --uses: only calls, writes or another kind."),
    ] = None,
    offset: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="For --uses: skip this many.")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Find the query as exact text.")] = False,
    regex: Annotated[bool, typer.Option("--regex", help="Find the query as a regular expression.")] = False,
    no_tests: Annotated[bool, typer.Option("--no-tests", help="Leave tests out of a search.")] = False,
    impact: Annotated[
        str | None,
        typer.Option(
            metavar="PATH_OR_SYMBOL", help="Show what depends on this file or symbol, and the tests to run."
        ),
    ] = None,
    history: Annotated[
        str | None,
        typer.Option(metavar="PATH_OR_SYMBOL", help="List the commits that changed this file or symbol."),
    ] = None,
    file: Annotated[
        str | None, typer.Option(metavar="PATH", help="The symbol's file, if its name is ambiguous.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Levels of calls for --map to follow. Default: 1.")
    ] = None,
    direction: Annotated[
        Literal["up", "down", "both"] | None,
        typer.Option(help="For --map: callers, callees or both (the default)."),
    ] = None,
) -> Document:
    """Find the code for a task, or pack it for an agent.

    Scans first when the index is missing or stale.
    """
    given: dict[str, object] = {
        "QUERY": query or None,
        "--name": names or None,
        "--path": path,
        "--room": room,
        "--limit": limit,
        "--fuzzy": fuzzy,
        "--explain": explain,
        "--rooms": rooms,
        "--routes": routes,
        "--full": full,
        "--diff": diff,
        "--max-tokens": max_tokens,
        "--format": pack_format,
        "--map": symbol,
        "--uses": uses,
        "--kind": kind,
        "--offset": offset,
        "--exact": exact,
        "--regex": regex,
        "--no-tests": no_tests,
        "--impact": impact,
        "--history": history,
        "--file": file,
        "--depth": depth,
        "--direction": direction,
    }
    mode = next((flag for flag in _MODES if given.get(flag) not in (None, False)), "")
    unused = {flag: value for flag, value in given.items() if flag != mode and flag not in _MODES[mode]}
    needed = [
        each for each, flags in _MODES.items() if any(unused.get(f) not in (None, False) for f in flags)
    ]
    refuse(f"with {mode}" if mode else f"without {' or '.join(needed)}", unused)
    if mode in ("--map", "--routes", "--uses", "--impact", "--history", "--exact", "--regex"):
        run.max_tokens = max_tokens or (None if run.as_json else _SCREEN_TOKENS)
    if uses is not None:
        return load_mode("explore --uses")(run.project, uses, file, kind, path, offset or 0, run.max_tokens)
    if impact is not None:
        return load_mode("explore --impact")(run.project, impact, file)
    if history is not None:
        return load_mode("explore --history")(run.project, history, file)
    if symbol is not None:
        return load_mode("explore --map")(run.project, symbol, file, depth or 1, direction or "both")
    if routes:
        return load_mode("explore --routes")(run.project, path)
    if rooms:
        if room is None:
            return load_mode("explore --rooms")(run.project)
        return load_mode("explore --rooms --room")(run.project, room)

    words = text_argument(" ".join(query or []))
    if not words and not names and diff is None:
        raise PalaceError('Say what to look for, as in: palace explore "where are passwords checked"')
    if exact or regex:
        find = load_mode("explore --exact")
        return find(run.project, words, is_regex=regex, limit=limit, room=room, path=path, tests=not no_tests)
    if full:
        return load_mode("explore --full")(run, words, diff, max_tokens, pack_format, room, names or (), path)
    return explore(
        run.project,
        words,
        limit or _RESULTS,
        room,
        fuzzy,
        explain,
        names=names or (),
        path=path,
        tests=not no_tests,
    )
