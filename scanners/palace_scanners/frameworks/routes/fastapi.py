"""FastAPI: applications, routers, and applications that are mounted in others."""

from collections.abc import Iterator

from palace_scanners.frameworks.routes import VERBS, Fact, Mount, Route, RoutePlugin, Router
from palace_scanners.frameworks.view import Lookup, View


class Plugin(RoutePlugin):
    families = ("python",)
    triggers = ("FastAPI", "APIRouter", "include_router")
    keeps_trailing_slash = True

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for call in view.calls:
            path = call.argument(0, "path")
            if call.name in ("FastAPI", "APIRouter"):
                yield Router(call, call.argument(None, "prefix"))
            elif call.receiver is None:
                continue
            elif call.name == "include_router":
                yield Mount(call.receiver, call.argument(0, "router"), call.argument(None, "prefix"))
            elif call.name == "mount":
                yield Mount(call.receiver, call.argument(1, "app"), path)
            elif call.decorates and call.name in (*VERBS, "websocket"):
                yield Route(call.receiver, [call.name], path, call.decorates, call)
            elif call.name in ("api_route", "add_api_route"):
                methods = lookup.texts(call.argument(None, "methods") or "GET")
                yield Route(
                    call.receiver, methods, path, call.decorates or call.argument(1, "endpoint"), call
                )
