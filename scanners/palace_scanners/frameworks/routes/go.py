"""Go's net/http, chi and Gin. They share a plug-in because a router of one can be mounted on another's."""

from collections.abc import Iterator

from palace_scanners.frameworks.routes import (
    ANY,
    UNKNOWN_PREFIX,
    VERBS,
    Fact,
    Mount,
    Route,
    RoutePlugin,
    Router,
    methods_in,
)
from palace_scanners.frameworks.view import Block, Call, Expression, Items, Lookup, Name, View

_CONSTRUCTORS = ("http.NewServeMux", "chi.NewRouter", "chi.NewMux", "gin.New", "gin.Default")
_TYPES = dict.fromkeys(("http.ServeMux", "chi.Mux", "gin.Engine"), "") | dict.fromkeys(
    ("chi.Router", "gin.RouterGroup", "gin.IRouter", "gin.IRoutes"), UNKNOWN_PREFIX
)
"""Where a parameter of each type stands if no call is found that passes it a router."""
_VERBS = ("Any", *(verb.title() for verb in VERBS), *(verb.upper() for verb in VERBS))
_MAX_WRAPPERS = 6


class Plugin(RoutePlugin):
    families = ("go",)
    triggers = ("HandleFunc", "http Handle", "ServeMux", "chi", "gin")
    keeps_trailing_slash = True

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for parameter in (each for block in view.blocks for each in block.parameters):
            if (declared := parameter.type.lstrip("*")) in _TYPES:
                yield Router(parameter, unmounted_at=_TYPES[declared])
        for call in view.calls:
            if _is_constructor(call):
                yield Router(call)
            elif call.receiver and call.name in ("Group", "Route"):
                yield from _group(call, lookup)
            elif call.receiver and len(call.arguments) > 1:
                yield from _registration(call, lookup)


def _is_constructor(call: Call) -> bool:
    return call.callee is not None and call.callee.text in _CONSTRUCTORS


def _group(call: Call, lookup: Lookup) -> Iterator[Fact]:
    """Gin's group has a prefix. chi's has a function that is passed the group, and `Route` has both."""
    takes_function = call.name == "Route" or isinstance(lookup.origin(call.argument(0)), Block)
    yield Router(call, "" if takes_function and call.name == "Group" else call.argument(0), needs_mount=True)
    yield Mount(_receiver(call, lookup), call)
    function = lookup.origin(call.argument(-1))
    if isinstance(function, Call):  # A function that returns the function.
        maker = lookup.origin(function.callee)
        function = next(iter(maker.results), None) if isinstance(maker, Block) else None
    if takes_function and isinstance(function, Block):
        yield from (Mount(call, parameter) for parameter in function.parameters[:1])


def _registration(call: Call, lookup: Lookup) -> Iterator[Fact]:
    path, target = call.argument(0), call.argument(-1)
    if call.name in _VERBS:
        yield Route(_receiver(call, lookup), [call.name], path, _handler(target, lookup), call)
    elif call.name in ("Method", "MethodFunc", "Match", "Handle") and len(call.arguments) > 2:
        methods = methods_in(path, lookup)
        yield Route(_receiver(call, lookup), methods, call.argument(1), _handler(target, lookup), call)
    elif call.name == "Mount":
        yield Mount(_receiver(call, lookup), _router_in(target, lookup) or target, path)
    elif call.name in ("Handle", "HandleFunc") and (pattern := lookup.text(path)):
        is_default = isinstance(call.receiver, Name) and call.receiver.text in (
            "http",
            "http.DefaultServeMux",
        )
        router = None if is_default else _receiver(call, lookup)
        if child := _router_in(target, lookup):
            strip = _stripping(target, lookup)
            yield Mount(router, child, strip.argument(0) if strip else "")
        elif "/" in pattern:
            # A pattern is `[METHOD ][HOST]/PATH`, in which `{$}` only marks the end.
            method, _, rest = pattern.rpartition(" ")
            path = rest[rest.find("/") :].removesuffix("{$}")
            yield Route(router, [method.strip() or ANY], path, _handler(target, lookup), call)


def _receiver(call: Call, lookup: Lookup) -> Expression:
    """A field such as `s.router` stands for the value that its package gives to a field of that name."""
    receiver = call.receiver
    if isinstance(receiver, Call) and receiver.name in ("With", "Use"):
        return _receiver(receiver, lookup)
    if not isinstance(receiver, Name) or "." not in receiver.text or lookup.origin(receiver):
        return receiver
    name, package = receiver.text.rpartition(".")[2], call.view.path.rpartition("/")[0]
    for view in lookup.views(name):
        if view.path.rpartition("/")[0] == package:
            values = [each.value for each in view.assignments if each.name.endswith(f".{name}")]
            made = [each.value for each in view.assignments] + [r for b in view.blocks for r in b.results]
            values += [
                each.keywords[name] for each in made if isinstance(each, Items) and name in each.keywords
            ]
            if values:
                return values[0]
    return receiver


def _wrapped(expression: Expression, lookup: Lookup, depth: int = _MAX_WRAPPERS) -> Iterator[Expression]:
    """Yield an expression and then, since it may be a call of middleware, what it wraps."""
    yield expression
    if depth and isinstance(call := lookup.origin(expression), Call):
        for argument in call.arguments:
            yield from _wrapped(argument, lookup, depth - 1)


def _stripping(target: Expression, lookup: Lookup) -> Call | None:
    calls = map(lookup.origin, _wrapped(target, lookup))
    return next((each for each in calls if isinstance(each, Call) and each.name == "StripPrefix"), None)


def _router_in(target: Expression, lookup: Lookup, depth: int = 3) -> Call | None:
    """Return the call that made the router which a handler is, wraps, or gets from a function."""
    for call in map(lookup.origin, _wrapped(target, lookup)):
        if isinstance(call, Call) and _is_constructor(call):
            return call
        if depth and isinstance(call, Call) and isinstance(function := lookup.origin(call.callee), Block):
            for result in function.results:
                if found := _router_in(result, lookup, depth - 1):
                    return found
    return None


def _handler(target: Expression, lookup: Lookup) -> Expression:
    """Return the function inside any middleware, or else the function that makes the handler."""
    layers = list(_wrapped(target, lookup))
    for layer in layers:
        if isinstance(function := lookup.origin(layer), Block) and not function.is_class:
            return layer
    makers = (layer.callee for layer in reversed(layers) if isinstance(layer, Call))
    return next((maker for maker in makers if isinstance(lookup.origin(maker), Block)), None)
