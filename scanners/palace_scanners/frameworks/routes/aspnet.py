"""ASP.NET Core: controllers with attribute routes, and minimal APIs."""

import re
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
from palace_scanners.frameworks.view import Block, Call, Lookup, View, ancestry

_ATTRIBUTES = {f"Http{verb.title()}": verb for verb in VERBS}
_MAPS = {f"Map{verb.title()}": verb for verb in VERBS}
_BUILDERS = ("WebApplication", "IEndpointRouteBuilder", "RouteGroupBuilder")


class Plugin(RoutePlugin):
    families = ("csharp",)
    triggers = (*_ATTRIBUTES, *_MAPS, "Route", "MapGroup", "MapMethods")

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for block in view.blocks:
            yield from _controller(block, lookup) if block.is_class else _builders(block, lookup)
        for call in view.calls:
            if call.receiver is None:
                continue
            path = call.argument(0, "pattern", "prefix")
            if call.name == "Build" or (call.callee and call.callee.text == "WebApplication.Create"):
                yield Router(call)
            elif call.name == "MapGroup":
                yield Router(call, path, needs_mount=True)
                yield Mount(call.receiver, call)
            elif call.name in _MAPS or call.name == "MapMethods":
                methods = [_MAPS[call.name]] if call.name in _MAPS else methods_in(call.argument(1), lookup)
                yield Route(call.receiver, methods, path, call.argument(-1, "handler"), call)


def _builders(function: Block, lookup: Lookup) -> Iterator[Fact]:
    """Report a parameter that routes are added to. An extension method's is mounted on each receiver."""
    for position, parameter in enumerate(function.parameters):
        if function.passed_to and function.passed_to.name == "UseEndpoints":
            yield Router(parameter)
        elif parameter.type in _BUILDERS:
            yield Router(
                parameter, unmounted_at=UNKNOWN_PREFIX if parameter.type == "RouteGroupBuilder" else ""
            )
            for view in lookup.views(function.name) if function.name and position == 0 else ():
                yield from (Mount(c.receiver, parameter) for c in view.called(function.name) if c.receiver)


def _controller(controller: Block, lookup: Lookup) -> Iterator[Route]:
    if not (controller.bases or controller.name.endswith("Controller") or controller.decorators):
        return
    classes = ancestry(controller, lookup)
    shared = next(filter(None, (_named(each, "Route") for each in classes)), [])
    area = next(filter(None, (each.decorator("Area") for each in classes)), None)
    for action in controller.members:
        renamed = action.decorator("ActionName")
        tokens = {
            "controller": controller.name.removesuffix("Controller"),
            "action": lookup.text(renamed.argument(0)) if renamed else action.name.removesuffix("Async"),
            "area": lookup.text(area.argument(0)) if area else None,
        }
        for method, attribute in _attributes(action):
            template = lookup.text(attribute.argument(0, "template"))
            if template is None:
                continue
            # A template that starts at the root ignores the controller's. With neither, there is no route.
            alone = template.startswith(("/", "~/")) or (template and not shared)
            for prefix in [""] if alone else [lookup.text(each.argument(0, "template")) for each in shared]:
                if prefix is not None:
                    path = f"{prefix.strip('~/')}/{template.lstrip('~/')}"
                    yield Route(None, [method], _replace_tokens(path, tokens), action, attribute)


def _attributes(action: Block) -> Iterator[tuple[str, Call]]:
    """Pair each method with the attribute that has its template. A bare `[HttpGet]` limits each `[Route]`."""
    verbs, routes = _named(action, *_ATTRIBUTES), _named(action, "Route")
    bare = [verb for verb in verbs if verb.argument(0, "template") == ""] if routes else []
    yield from ((_ATTRIBUTES[verb.name], verb) for verb in verbs if verb not in bare)
    for method in [_ATTRIBUTES[verb.name] for verb in bare] or [ANY]:
        yield from ((method, route) for route in routes)


def _named(block: Block, *names: str) -> list[Call]:
    return [each for each in block.decorators if each.name in names]


def _replace_tokens(path: str, tokens: dict[str, str | None]) -> str:
    return re.sub(r"\[(\w+)\]", lambda token: tokens.get(token[1].lower()) or token[0], path)
