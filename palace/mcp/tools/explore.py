"""Tools that answer questions about code."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

import palace.operations.code.explore
from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.operations.code import exact, graph, history, rooms, routes, sources, symbols, uses
from palace.operations.packs import overview, pack
from palace_outputs.document import Document
from palace_outputs.documents.code.uses import UseKind

_TOKENS_PER_USE = 4
"""No use is written in fewer."""
NOT_BLANK = Meta(min_length=1)
Limit = Annotated[int, "Maximum results.", Meta(ge=1)]
Room = Annotated[str | None, "Only this room."]
Path = Annotated[str | None, "Only this folder or glob."]
Symbol = Annotated[str | None, "Such as parse or Cart.total.", Alias("name")]
File = Annotated[str | None, "The symbol's file. Given alone, covers all its symbols.", Alias("path")]
Depth = Annotated[int, "Levels of calls to follow.", Meta(ge=1)]


@tool(
    "explore",
    listed=True,
    read_only=True,
    self_sized=True,
    advice="trust its Match line. Strong: start there. Fair: open the best leads. Weak: try other names.",
)
def explore_context(
    call: Call,
    goal: Annotated[
        str,
        "One line on where the cause probably lies, in the code's own words. Add any stack trace.",
        Alias("task"),
        NOT_BLANK,
    ],
    names: Annotated[Sequence[str], "Identifiers and exact strings you would grep for. Guess freely."] = (),
    path: Path = None,
    diff: Annotated[str | None, "Git range to scope it to, such as main...HEAD."] = None,
    again: Annotated[bool, "Resend code that was already sent."] = False,
) -> Document:
    """Use when you don't know where a task's change goes. Gives the likeliest code, one-line leads to
    the rest, and how sure the match is.
    """
    sent = call.server.sent.recent() if call.server.sent and not again else ()
    return pack.build_pack(
        call.project, goal, diff, call.budget, call.format, names=names, path=path, sent=sent
    )


@tool("explore", listed=True, read_only=True)
def explore(
    call: Call,
    query: Annotated[str, "Words, a symbol or an error message.", NOT_BLANK],
    names: Annotated[Sequence[str], "Identifiers to look for."] = (),
    path: Path = None,
    match: Annotated[
        Literal["words", "exact", "regex"], "exact and regex list every matching line."
    ] = "words",
    tests: Annotated[bool, "Include tests."] = True,
    limit: Annotated[int | None, "Maximum files; 10 for words.", Meta(ge=1)] = None,
    room: Room = None,
    fuzzy: Annotated[bool, "Mend typos."] = False,
) -> Document:
    """Search code and docs for the best files and lines."""
    if match != "words":
        is_regex = match == "regex"
        return exact.find_text(
            call.project, query, is_regex=is_regex, limit=limit, room=room, path=path, tests=tests
        )
    return palace.operations.code.explore.explore(
        call.project, query, limit or 10, room, fuzzy, names=names, path=path, tests=tests
    )


@tool(
    "explore",
    listed=True,
    read_only=True,
    max_tokens=4000,
    advice="use it, not grep, to rename or change a name.",
)
def explore_uses(
    call: Call,
    symbol: Annotated[str, "Such as Cart.total or path:12.", Alias("name"), NOT_BLANK],
    file: Annotated[str | None, "Its file, if the name is ambiguous."] = None,
    kind: Annotated[UseKind | None, "Only this kind."] = None,
    path: Path = None,
    offset: Annotated[int, "Uses to skip.", Meta(ge=0)] = 0,
) -> Document:
    """List every line that uses a function, type, constant or field, with overrides. Misses nothing that grep
    finds, and leaves out namesakes.
    """
    return uses.list_uses(
        call.project, symbol, file, kind, path, offset, 1 + call.max_tokens // _TOKENS_PER_USE
    )


@tool(
    "explore",
    listed=True,
    read_only=True,
    self_sized=True,
    advice="open all the leads you want in one call, instead of reading files.",
)
def explore_symbol(
    call: Call,
    name: Annotated[str | None, "Such as Cart.total, path:10-40 or path:12.", Alias("symbol")] = None,
    names: Annotated[Sequence[str], "Several of those, leads, or exact strings.", Alias("symbols")] = (),
    file: Annotated[str | None, "Its file, if a name is ambiguous.", Alias("path")] = None,
) -> Document:
    """Read symbols, line ranges or the code around a message, several at once. A symbol
    given as name comes with its callers."""
    if name and not names:
        return sources.open_one(call.project, name, file, call.budget, call.format)
    return sources.open_several(call.project, [name or "", *names], file, call.budget, call.format)


@tool("explore", listed=True, read_only=True, advice="get your bearings in a repository that is new to you.")
def explore_rooms(call: Call, room: Annotated[str | None, "List this room's files."] = None) -> Document:
    """Show how to build and test, entry points, and rooms (areas of code)."""
    return rooms.room_contents(call.project, room) if room else overview.overview(call.project)


@tool("explore", read_only=True)
def explore_symbols(
    call: Call,
    query: Annotated[str | None, "Part of a symbol's name."] = None,
    kind: Annotated[str | None, "Such as function, method or class."] = None,
    room: Room = None,
    limit: Limit = 30,
) -> Document:
    """Find functions, classes and other symbols by name, kind or room (area of code)."""
    return symbols.find_symbols(call.project, query, kind, room, limit)


@tool("explore", read_only=True, max_tokens=2000)
def explore_file(call: Call, path: Annotated[str, "The file's path.", Alias("file"), NOT_BLANK]) -> Document:
    """Outline a file: its symbols with signatures and lines, and what it imports."""
    return symbols.outline_file(call.project, path)


@tool("explore", listed=True, read_only=True, advice="before changing code, see what could break.")
def explore_impact(
    call: Call,
    file: Annotated[
        str, "A file, folder or symbol.", Alias("target"), Alias("path"), Alias("symbol"), NOT_BLANK
    ],
) -> Document:
    """List what depends on a file or symbol, the tests to run, and files that usually change with it."""
    return graph.impact(call.project, file)


@tool("explore", listed=True, read_only=True, max_tokens=1000)
def explore_history(
    call: Call,
    target: Annotated[
        str, "A file, symbol or path:10-40.", Alias("symbol"), Alias("path"), Alias("file"), NOT_BLANK
    ],
) -> Document:
    """See why code is as it is: its commits, fixes and reverts."""
    return history.history_of(call.project, target)


@tool("explore", listed=True, read_only=True)
def explore_callers(call: Call, symbol: Symbol = None, file: File = None, depth: Depth = 1) -> Document:
    """List who calls a symbol, resolved through imports and types. Guesses are marked."""
    return graph.call_map(call.project, symbol, file, depth, "up")


@tool("explore", read_only=True)
def explore_callees(call: Call, symbol: Symbol = None, file: File = None, depth: Depth = 1) -> Document:
    """List the functions in this repository that a symbol calls."""
    return graph.call_map(call.project, symbol, file, depth, "down")


@tool("explore", read_only=True)
def explore_graph(call: Call, symbol: Symbol = None, file: File = None, depth: Depth = 1) -> Document:
    """List a symbol's callers, callees, base types and subtypes."""
    return graph.call_map(call.project, symbol, file, depth, "both")


@tool("explore", read_only=True)
def explore_deps(
    call: Call, file: Annotated[list[str], "One file or several.", Alias("files"), Alias("path"), NOT_BLANK]
) -> Document:
    """List a file's imports, with the files of this repository that each one refers to."""
    return graph.dependencies(call.project, file)


@tool("explore", read_only=True)
def explore_routes(call: Call, path: Path = None) -> Document:
    """List the HTTP routes, with their prefixes applied, and each one's handler."""
    return routes.list_routes(call.project, path)
