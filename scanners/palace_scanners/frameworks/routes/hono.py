"""Hono: applications with base paths, chained routes, and the routes of its OpenAPI extension."""

from collections.abc import Iterator

from palace_scanners.frameworks.routes import ANY, VERBS, Fact, Mount, Route, RoutePlugin, Router
from palace_scanners.frameworks.view import Call, Expression, Items, Joined, Lookup, View


class Plugin(RoutePlugin):
    families = ("javascript",)
    triggers = ("hono",)

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for call in view.calls:
            app, first, handler = call.receiver, call.argument(0), call.argument(-1)
            if call.name in ("Hono", "OpenAPIHono"):
                yield Router(call)
            elif app is None:
                continue
            elif call.name == "basePath":
                yield Router(call, first)
                yield from () if isinstance(app, Call) and app.name.endswith("Hono") else [Mount(app, call)]
            elif call.name == "route":
                yield Mount(app, call.argument(1), first)
            elif call.name == "on":
                for path in lookup.texts(call.argument(1)):
                    yield Route(app, lookup.texts(first), path, handler, call)
            elif call.name == "openapi" and isinstance(made := lookup.origin(first), Call):
                if isinstance(row := lookup.origin(made.argument(0)), Items):
                    methods = lookup.texts(row.keywords.get("method"))
                    yield Route(app, methods, row.keywords.get("path"), call.argument(1), call)
            elif call.name in (*VERBS, "all"):
                yield Route(
                    app, [ANY if call.name == "all" else call.name], _path(call, lookup), handler, call
                )


def _path(call: Expression, lookup: Lookup) -> str | None:
    """A call with no path has that of the call before it in the chain."""
    while isinstance(call, Call) and call.name in (*VERBS, "all"):
        if len(call.arguments) > 1 and isinstance(lookup.origin(call.argument(0)), str | Joined):
            return lookup.text(call.argument(0))
        call = call.receiver
    return None
