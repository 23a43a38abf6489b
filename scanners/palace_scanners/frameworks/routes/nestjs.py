"""NestJS controllers, under the application's global prefix and the version in the URL."""

from collections.abc import Iterator

from palace_scanners.frameworks.routes import ANY, UNKNOWN_PREFIX, VERBS, Fact, Route, RoutePlugin
from palace_scanners.frameworks.view import Call, Expression, Items, Lookup, Name, View
from palace_scanners.imports import folder_of, is_inside

_METHODS = {verb.title(): verb for verb in VERBS} | {"All": ANY, "Sse": "get"}


class Plugin(RoutePlugin):
    families = ("javascript",)
    triggers = ("nestjs Controller",)

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for block in view.blocks:
            if not (controller := block.decorator("Controller")):
                continue
            options = controller.argument(0)
            bases = lookup.texts(
                _option(options, "path") if isinstance(options, Items) and options.keywords else options
            )
            for member in block.members:
                own = member.decorator("Version")
                version = own.argument(0) if own else _option(options, "version")
                starts = [f"{start}/{base}" for start in _starts(view, version, lookup) for base in bases]
                for call in (each for each in member.decorators if each.name in _METHODS):
                    for path in (f"{s}/{end}" for s in starts for end in lookup.texts(call.argument(0))):
                        whole = "/".join(filter(None, path.split("/")))
                        yield Route(None, [_METHODS[call.name]], whole, member, call)


def _option(options: Expression, name: str) -> Expression:
    return options.argument(None, name) if isinstance(options, Items) else ""


def _starts(view: View, version: Expression, lookup: Lookup) -> list[str]:
    """Return what stands before a controller's path: the global prefix, and each of the route's versions."""
    setting = _setting(view, "setGlobalPrefix", lookup)
    prefix = lookup.text(setting.argument(0)) if setting else ""
    prefix = UNKNOWN_PREFIX if prefix is None else prefix
    if versioning := _setting(view, "enableVersioning", lookup):
        kind = _option(versioning.argument(0), "type")
        if not isinstance(kind, Name) or kind.text.endswith("URI"):
            versions = lookup.texts(version or _option(versioning.argument(0), "defaultVersion"))
            return [f"{prefix}/v{each}" for each in versions if each] or [prefix]
    return [prefix]


def _setting(view: View, name: str, lookup: Lookup) -> Call | None:
    """Return the call of that name in the application that holds a controller."""
    mains = (main for main in lookup.views(name) if is_inside(view.path, folder_of(main.path)))
    return next((call for main in mains for call in main.called(name)), None)
