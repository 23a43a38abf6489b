"""axum: routers that are built with `route`, `nest` and `merge`."""

from collections.abc import Iterator

from palace_scanners.frameworks.routes import VERBS, Fact, Mount, Route, RoutePlugin, Router
from palace_scanners.frameworks.view import Call, Lookup, Name, View

_METHODS = (*VERBS, "trace", "connect", "any")


class Plugin(RoutePlugin):
    families = ("rust",)
    triggers = ("Router",)

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for call in view.calls:
            if call.receiver is None or any(block.decorator("test") for block in call.outwards()):
                continue
            if call.name in ("new", "default") and isinstance(call.receiver, Name):
                if call.receiver.text.removeprefix("axum.").partition(".")[0] == "Router":
                    yield Router(call)
            elif call.name == "nest":
                yield Mount(call.receiver, call.argument(1), call.argument(0))
            elif call.name == "merge":
                yield Mount(call.receiver, call.argument(0))
            elif call.name == "route":
                yield from _routes(call, lookup)


def _routes(route: Call, lookup: Lookup) -> Iterator[Route]:
    """The second argument is a chain such as `get(list).post(create).layer(auth)`."""
    link, seen = lookup.origin(route.argument(1)), set()
    while isinstance(link, Call) and link not in seen:
        seen.add(link)
        if (method := link.name.removesuffix("_service")) in _METHODS:
            yield Route(route.receiver, [method], route.argument(0), link.argument(0), link)
        link = lookup.origin(link.receiver)
