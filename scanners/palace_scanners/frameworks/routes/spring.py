"""Spring MVC and WebFlux, in Java and Kotlin: the annotated methods of controllers."""

import re
from collections.abc import Iterator

from palace_scanners.frameworks.routes import ANY, VERBS, Fact, Mount, Route, RoutePlugin, Router
from palace_scanners.frameworks.view import Block, Call, Expression, Items, Lookup, Name, View, ancestry

_MAPPINGS = ("RequestMapping", *(f"{verb.title()}Mapping" for verb in VERBS))
_CONTEXT_PATH = re.compile(r"""(?m)^[ \t]*(?:server\.)?(?:servlet\.)?context-path *[:=] *["']?(/[^\s"'#]*)""")


class Plugin(RoutePlugin):
    families = ("java",)
    triggers = ("RestController", "Controller springframework")
    keeps_trailing_slash = True

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for block in view.blocks:
            if block.is_class and block.decorator("Controller", "RestController"):
                yield from _controller(block, lookup)


def _controller(controller: Block, lookup: Lookup) -> Iterator[Fact]:
    """A controller inherits mappings, often from an interface that was generated from an OpenAPI file."""
    classes = ancestry(controller, lookup)
    shared = next(filter(None, (each.decorator("RequestMapping") for each in classes)), None)
    members = [member for each in classes for member in each.members if not member.is_class]
    for prefix in _paths(shared) if shared else [""]:
        router = Items(controller.view, controller.line, None)  # Each prefix needs a node of its own.
        yield Router(router, prefix)
        yield Mount(None, router, _context_path(controller.view, lookup))
        mapped: dict[str, Block | None] = {}
        for member in members:
            mapping = member.decorator(*_MAPPINGS)
            if mapping and mapped.setdefault(member.name, member.within) is member.within:
                override = next(each for each in members if each.name == member.name)
                handler = member if override.within is member.within else override
                methods = _methods(mapping) or (_methods(shared) if shared else []) or [ANY]
                yield from (Route(router, methods, path, handler, mapping) for path in _paths(mapping))


def _context_path(view: View, lookup: Lookup) -> str:
    """Return the prefix that the module's settings give every route. A later YAML document is a profile's."""
    settings = f"{view.path.partition('src/main/')[0]}src/main/resources/application"
    texts = (lookup.source(f"{settings}.{ending}") for ending in ("properties", "yml", "yaml"))
    found = (_CONTEXT_PATH.search(text.partition("\n---")[0]) for text in texts)
    return next((each[1] for each in found if each), "")


def _paths(mapping: Call) -> list[Expression]:
    given = [mapping.keywords[key] for key in ("value", "path") if key in mapping.keywords]
    return [path for each in given or mapping.arguments for path in _each(each)] or [""]


def _methods(mapping: Call) -> list[str]:
    if mapping.name != "RequestMapping":
        return [mapping.name.removesuffix("Mapping")]
    named = _each(mapping.argument(None, "method"))
    return [each.text.rpartition(".")[2] for each in named if isinstance(each, Name)]


def _each(value: Expression) -> list[Expression]:
    """An annotation takes one value or an array, which Kotlin may write as `arrayOf(...)`."""
    return value.arguments if isinstance(value, Items) else [value]
