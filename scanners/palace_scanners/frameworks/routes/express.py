"""Express: applications, routers, `route()` chains, and tables of routers that are mounted in a loop."""

from collections.abc import Iterator

from palace_scanners.frameworks.routes import ANY, VERBS, Fact, Mount, Route, RoutePlugin, Router
from palace_scanners.frameworks.view import Block, Call, Expression, Items, Joined, Lookup, Name, View

_TYPES = ("Express", "Application", "Router")


class Plugin(RoutePlugin):
    families = ("javascript",)
    triggers = ("express",)

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for block in view.blocks:
            yield from (Router(each) for each in block.parameters if each.type.rpartition(".")[2] in _TYPES)
        for call in view.calls:
            if call.name in ("express", "Router"):
                yield Router(call)
            elif call.receiver is None:
                continue
            elif call.name == "route":
                yield Router(call, call.argument(0), needs_mount=True)
                yield Mount(call.receiver, call)
            elif call.name == "use":
                for arguments in _each_turn(call, lookup):
                    is_path = isinstance(lookup.origin(arguments[0]), str | Joined)
                    prefixes: list[Expression] = [*lookup.texts(arguments[0])]
                    for prefix in prefixes or [arguments[0] if is_path else ""]:
                        yield from (Mount(call.receiver, child, prefix) for child in arguments)
            elif call.name in (*VERBS, "all"):
                yield from _routes(call, lookup)


def _routes(call: Call, lookup: Lookup) -> Iterator[Route]:
    start = call.receiver
    while (
        isinstance(start := lookup.origin(start), Call)
        and start.name in (*VERBS, "all")
        and start is not call
    ):
        start = start.receiver if isinstance(start.receiver, Call) else None
    handler = call.argument(-1)
    if isinstance(handler, Call):  # A wrapper, such as `catchErrors(list)` or `users.list.bind(users)`.
        handler = handler.receiver if handler.name == "bind" else handler.argument(0)
        handler = handler if isinstance(lookup.origin(handler), Block) else None
    if isinstance(start, Call) and start.name == "route":
        paths = [""]
    else:  # With one argument, `get` reads a setting.
        paths = lookup.texts(call.argument(0)) if len(call.arguments) > 1 else []
    for path in paths:
        yield Route(call.receiver, [ANY if call.name == "all" else call.name], path, handler, call)


def _each_turn(call: Call, lookup: Lookup) -> Iterator[list[Expression]]:
    """Yield a call's arguments, once for each row if it is in `table.forEach((row) => ...)`."""
    loop = call.within.passed_to if call.within and call.within.parameters else None
    table = lookup.origin(loop.receiver) if loop and loop.name == "forEach" else None
    if not isinstance(table, Items):
        yield from [call.arguments] if call.arguments else ()
        return
    for row in map(lookup.origin, table.arguments):
        fields = row.keywords if isinstance(row, Items) else {}
        yield [
            fields.get(each.text.rpartition(".")[2], each) if isinstance(each, Name) else each
            for each in call.arguments or [None]
        ]
