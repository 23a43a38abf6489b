"""The document that lists a web application's routes."""

from collections.abc import Iterator

from palace_outputs.blocks import Block, Heading, Item, Text, name
from palace_outputs.document import Part, Trimmable


class Route(Part, kw_only=True):
    method: str
    """In upper case. `ANY` stands for every method."""
    route: str
    """The path with its prefixes. `{?}` stands for a prefix that is only known when the application runs."""
    symbol: str
    """The handler. It is empty if the handler has no name or is not in the repository."""
    path: str
    line: int
    """The handler's line, or the route's own if there is no symbol."""


class Routes(Trimmable, kw_only=True):
    """The HTTP routes that the repository declares outside its tests."""

    routes: list[Route]

    def view(self) -> Iterator[Block]:
        if not (self.routes or self.omitted):
            yield Text("No routes were found. Palace sees only those of the frameworks that it knows.")
        methods: dict[tuple[str, int, str, str], list[str]] = {}
        for each in self.routes:
            methods.setdefault((each.path, each.line, each.route, each.symbol), []).append(each.method)
        previous = ""
        for (path, line, route, symbol), own in methods.items():
            if path != previous:
                yield Heading(name(path), level=2)
            yield Item(f"{line} ", name(f"{','.join(own)} {route}"), " " if symbol else "", name(symbol))
            previous = path
