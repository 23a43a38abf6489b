"""Flask and Quart: applications, blueprints, and views that are functions or classes."""

from collections.abc import Iterator

from palace_scanners.frameworks.routes import VERBS, Fact, Mount, Route, RoutePlugin, Router
from palace_scanners.frameworks.view import Block, Call, Expression, Lookup, View


class Plugin(RoutePlugin):
    families = ("python",)
    triggers = ("Flask", "Quart", "Blueprint", "register_blueprint")
    keeps_trailing_slash = True

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for call in view.calls:
            if call.name in ("Flask", "Quart", "Blueprint"):
                yield Router(call, call.argument(None, "url_prefix"))
            elif call.receiver is None:
                continue
            elif call.name == "register_blueprint":
                prefix = call.argument(None, "url_prefix")
                yield Mount(call.receiver, call.argument(0), prefix, "url_prefix" in call.keywords)
            elif call.decorates and call.name in VERBS:
                yield Route(call.receiver, [call.name], call.argument(0, "rule"), call.decorates, call)
            elif (call.decorates and call.name == "route") or call.name == "add_url_rule":
                yield from _rules(call, call.decorates or call.argument(2, "view_func"), lookup)


def _rules(call: Call, handler: Expression, lookup: Lookup) -> Iterator[Route]:
    path, methods = call.argument(0, "rule"), lookup.texts(call.argument(None, "methods") or None)
    made = lookup.origin(handler)
    if isinstance(made, Call) and made.name == "as_view":
        handler = lookup.origin(made.receiver)
    members = handler.members if isinstance(handler, Block) and handler.is_class else []
    verbs = [member for member in members if member.name in VERBS]
    for member in verbs:
        if not methods or member.name.upper() in methods:
            yield Route(call.receiver, [member.name], path, member, call)
    if not verbs:
        yield Route(call.receiver, methods or ["GET"], path, handler, call)
