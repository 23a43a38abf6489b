"""Laravel: calls on the `Route` facade, with groups, resource controllers and included route files."""

import posixpath
from collections.abc import Iterator

from inflection import singularize

from palace_scanners.frameworks.routes import ANY, VERBS, Fact, Mount, Route, RoutePlugin, Router
from palace_scanners.frameworks.view import (
    Block,
    Call,
    Expression,
    Items,
    Joined,
    Lookup,
    Name,
    View,
    ancestry,
)

_ACTIONS = {
    "index": (["GET"], ""),
    "create": (["GET"], "/create"),
    "store": (["POST"], ""),
    "show": (["GET"], "/{}"),
    "edit": (["GET"], "/{}/edit"),
    "update": (["PUT", "PATCH"], "/{}"),
    "destroy": (["DELETE"], "/{}"),
}
_METHODS = {verb: verb for verb in VERBS} | {"any": ANY, "redirect": ANY, "view": "GET", "inertia": "GET"}


class Plugin(RoutePlugin):
    families = ("php",)
    triggers = ("Route", "withRouting")

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        yield Router(view)
        for call in view.calls:
            router = next((group.arguments[-1] for group in _groups_around(call)), view)
            if call.name == "withRouting":
                prefix = call.keywords.get("apiPrefix", "api")
                yield from (
                    Mount(None, each, prefix) for each in _files(call.keywords.get("api"), view, lookup)
                )
            elif call.name == "include" and router is not view:
                yield from (Mount(router, each) for each in _files(call.argument(0), view, lookup))
            elif call.name == "include" and any(map(_is_on_facade, view.calls)):
                yield from (Mount(view, each) for each in _files(call.argument(0), view, lookup))
            elif _is_on_facade(call):
                yield from _declared(call, router, lookup)


def _declared(call: Call, router: Expression, lookup: Lookup) -> Iterator[Fact]:
    given = _attributes(call)
    prefix = lookup.text(given.get("prefix", ""))
    if call.name == "group":
        body = call.argument(-1)
        if isinstance(body, Block):
            yield Router(body, needs_mount=True)
        for child in [body] if isinstance(body, Block) else _files(body, call.view, lookup):
            yield Mount(router, child, prefix)
    elif prefix is None:
        return
    elif call.name in ("resource", "apiResource"):
        yield from _resource(call, router, prefix, call.argument(0), call.argument(1), lookup)
    elif call.name in ("resources", "apiResources") and isinstance(listed := call.argument(0), Items):
        for name, controller in listed.keywords.items():
            yield from _resource(call, router, prefix, name, controller, lookup)
    elif call.name in _METHODS or call.name == "match":
        start = int(call.name == "match")
        methods = lookup.texts(call.argument(0)) if start else [_METHODS[call.name]]
        if (path := lookup.text(call.argument(start, "uri"))) is not None:
            handler = _handler(call, call.argument(start + 1, "action"), lookup)
            yield Route(router, methods, f"{prefix}/{path.lstrip('/')}", handler, call)


def _resource(
    call: Call, router: Expression, prefix: str, name: Expression, controller: Expression, lookup: Lookup
) -> Iterator[Route]:
    if not (written := lookup.text(name)):
        return
    given = _attributes(call)
    folder, _, dotted = written.rpartition("/")
    *parents, last = dotted.split(".")
    renamed = given.get("parameters")

    def parameter(part: str) -> str:
        chosen = lookup.text(renamed.keywords.get(part)) if isinstance(renamed, Items) else None
        return "{" + (chosen or singularize(part)).replace("-", "_") + "}"

    only, left_out = lookup.texts(given.get("only")), lookup.texts(given.get("except"))
    left_out += ["create", "edit"] if call.name.startswith("api") else []
    for action, (methods, suffix) in _ACTIONS.items():
        if action not in left_out and (not only or action in only):
            outer = [] if "shallow" in given and "{}" in suffix else [f"{p}/{parameter(p)}" for p in parents]
            path = "/".join(filter(None, [prefix, folder, *outer, last])) + suffix.format(parameter(last))
            yield Route(router, methods, path, _method(call, controller, action, lookup), call)


def _chain(call: Call) -> list[Call]:
    """Return the calls of a chain up to this one, from the first."""
    return [*_chain(call.receiver), call] if isinstance(call.receiver, Call) else [call]


def _is_on_facade(call: Call) -> bool:
    first = _chain(call)[0]
    is_facade = isinstance(first.receiver, Name) and first.receiver.text.rpartition(".")[2] == "Route"
    return is_facade and first.name not in ("current", "getRoutes", "getCurrentRoute")


def _attributes(call: Call) -> dict[str, Expression]:
    """Collect options, which are given in an array or by the calls chained before and after this one."""
    found: dict[str, Expression] = {}
    for link in (each for each in call.view.calls if call in _chain(each)):
        for each in _chain(link):
            several = Items(call.view, call.line, call.within, each.arguments)
            found[each.name] = several if len(each.arguments) > 1 else each.argument(0)
        break
    options = call.argument(0 if call.name == "group" else 2)
    return found | (options.keywords if isinstance(options, Items) else {})


def _groups_around(call: Call) -> list[Call]:
    passed = (block.passed_to for block in call.outwards())
    return [
        each for each in passed if each and each.name == "group" and each.arguments and _is_on_facade(each)
    ]


def _files(given: Expression, view: View, lookup: Lookup) -> Iterator[View]:
    """Find the files of `__DIR__.'/a.php'`, of `base_path('routes/a.php')`, or of an array of those."""
    if isinstance(given, Call | Joined):
        text = lookup.text(given.argument(0) if isinstance(given, Call) else given.parts[-1]) or ""
        folder = posixpath.dirname(view.path)
        while not (found := lookup.view_at(posixpath.normpath(f"./{folder}/{text}"))) and folder:
            folder = posixpath.dirname(folder)
        yield from [found] if found else []
    elif isinstance(given, Items):
        for each in given.arguments:
            yield from _files(each, view, lookup)


def _handler(call: Call, action: Expression, lookup: Lookup) -> Block | None:
    if isinstance(action, Items):
        if "uses" not in action.keywords:
            return _method(call, action.argument(0), lookup.text(action.argument(1)) or "__invoke", lookup)
        action = action.keywords["uses"]
    if not isinstance(action, str):
        return _method(call, action, "__invoke", lookup)
    controller, _, method = action.rpartition("@")
    shared = filter(None, (_attributes(each).get("controller") for each in (call, *_groups_around(call))))
    return _method(call, controller or next(shared, None), method, lookup)


def _method(call: Call, controller: Expression, method: str, lookup: Lookup) -> Block | None:
    found: Expression = None
    if isinstance(controller, Name):
        found = lookup.origin(Name(call.view, call.line, call.within, controller.text.removesuffix(".class")))
    elif isinstance(controller, str) and controller:
        # A name in a string is relative to the groups' namespaces, which the controller's folders repeat.
        spaces = [lookup.text(_attributes(each).get("namespace")) for each in reversed(_groups_around(call))]
        parts = [part for each in (*spaces, controller) if each for part in each.split("\\") if part]
        ending = "/".join(["", *(part for part in parts if part != "App")]) + ".php"
        views = [each for each in lookup.views(parts[-1]) if each.path.endswith(ending)] if parts else []
        nearest = min(views, key=lambda each: len(each.path), default=None)
        found = next((block for block in nearest.blocks if block.is_class), None) if nearest else None
    classes = ancestry(found, lookup) if isinstance(found, Block) else []
    return next((member for each in classes for member in each.members if member.name == method), None)
