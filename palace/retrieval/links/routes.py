"""Joins what the plug-ins report about each file into the application's routes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition, definitions_in
from palace.retrieval.links.lookup import APPLICATION_ROLES, MAX_STEPS, IndexLookup
from palace_scanners.frameworks.routes import UNKNOWN_PREFIX, Mount, Route, RoutePlugin, Router, route_plugins
from palace_scanners.frameworks.view import DEFAULT_EXPORT, Block, Call, Expression, Name, View
from palace_scanners.languages import BY_NAME

MAX_PREFIXES = 50
"""The most places at which one router is listed."""


class Endpoint(NamedTuple):
    method: str
    route: str
    file: FileEntry
    line: int
    handler: Definition | None
    """None if the handler has no name or is not in the repository. The line is then the route's own."""
    declared_at: tuple[str, int]
    """The path and line of the call or decorator that declares the route."""


def endpoints(index: Index, family: str | None = None) -> list[Endpoint]:
    """Return every route, or those of one family of languages, in the order of files and lines."""
    lookup = IndexLookup(index)

    def of(plugin: RoutePlugin) -> list[Endpoint]:
        return index.derived(
            ("endpoints", plugin),
            lambda: list(_Application(plugin, lookup).endpoints()),
            lambda each: len(each) + 1,
        )

    families = {family} if family is not None else {BY_NAME[name].family for name in index.languages()}
    plugins = (plugin for plugin in route_plugins() if families.intersection(plugin.families))
    found = {each[:4]: each for plugin in plugins for each in of(plugin)}.values()
    return sorted(found, key=lambda each: (each.file.role, each.file.path, each.line))


class _Application:
    """The routers, mounts and routes of one framework."""

    def __init__(self, plugin: RoutePlugin, lookup: IndexLookup) -> None:
        self._plugin, self._lookup, self._index = plugin, lookup, lookup.index
        self._read: dict[View, None] = {}
        self._routers: dict[Expression, Router] = {}
        self._mounts: list[Mount] = []
        self._routes: list[Route] = []
        self._mounts_of: defaultdict[Expression, list[Mount]] = defaultdict(list)
        self._known_prefixes: dict[Expression, list[str]] = {}

    def endpoints(self) -> Iterator[Endpoint]:
        self._read_candidates()
        self._follow_arguments()
        for mount in self._mounts:
            parent, child = self._router(mount.parent), self._router(mount.child)
            if child and child is not parent and (parent or mount.parent is None):
                self._mounts_of[child].append(mount._replace(parent=parent))
        for route in self._routes:
            router, path = self._router(route.router), self._lookup.text(route.path)
            if path is not None and (router or route.router is None):
                for prefix in self._prefixes(router):
                    whole, place = self._joined(prefix, path) or "/", self._handler(route)
                    at = route.at.view.path, route.at.line
                    yield from (Endpoint(method.upper(), whole, *place, at) for method in route.methods)

    def _read_candidates(self) -> None:
        plugin, index = self._plugin, self._index
        files = [file for trigger in plugin.triggers for file in index.files_with_words(trigger)]
        files += map(index.catalog.by_path.__getitem__, plugin.files(index.catalog.by_path, self._lookup))
        for file in files:
            if (
                file.role in APPLICATION_ROLES
                and self._index.language_of(file.path).family in plugin.families
            ):
                view, count = self._lookup.view(file), len(self._routers)
                self._read_view(view)
                files += index.importers(file) if len(self._routers) > count else []

    def _read_view(self, view: View) -> None:
        if view not in self._read:
            self._read[view] = None
            for fact in self._plugin.read(view, self._lookup):
                if isinstance(fact, Router):
                    self._routers[fact.node] = fact
                elif isinstance(fact, Mount):
                    self._mounts.append(fact)
                else:
                    self._routes.append(fact)

    def _follow_arguments(self) -> None:
        """Make a router of each parameter that is passed one, as in `add_routes(app)`."""
        calls = [call for view in self._read for call in view.calls] if self._routers else []
        for call in calls:
            for position, argument in enumerate(call.arguments):
                if not (isinstance(argument, Name | Call) and self._router(argument)):
                    continue
                function = self._function(call)
                if not function:
                    continue
                parameters = [each for each in function.parameters if each.name not in ("self", "cls")]
                for parameter in parameters[position : position + 1]:
                    self._mounts.append(Mount(argument, parameter))
                    if parameter not in self._routers:
                        self._read_view(function.view)
                        self._routers.setdefault(parameter, Router(parameter))
                        calls += [each for each in function.view.calls if function in each.outwards()]

    def _function(self, call: Call) -> Block | None:
        """Return the project's own function that a call runs."""
        called = self._lookup.origin(call.callee if call.name else call.receiver)
        if isinstance(called, View):
            called = self._lookup.origin(_default_export(called))
        return called if isinstance(called, Block) and not called.is_class else None

    def _router(self, expression: Expression, steps: int = MAX_STEPS) -> Expression:
        """Return the node of the router that an expression leads to, if it leads to one."""
        seen = set()
        while steps and (node := self._lookup.origin(expression)) not in seen:
            if node is None or isinstance(node, str):
                break
            seen.add(node)
            if isinstance(node, View | Call) and node not in self._routers:
                self._read_view(node if isinstance(node, View) else node.view)
            if node in self._routers:
                return node
            if isinstance(node, Call) and (function := self._function(node)):
                results = (self._router(result, steps // 2) for result in function.results)
                return next(filter(None, results), None)
            if isinstance(node, View):
                expression = _default_export(node)
            else:
                expression = node.receiver if isinstance(node, Call) else None
        return None

    def _prefixes(self, node: Expression) -> list[str]:
        if node is None:
            return [""]
        if node not in self._known_prefixes:
            self._known_prefixes[node] = []  # A router that is mounted inside itself adds nothing there.
            router, mounts = self._routers[node], self._mounts_of[node]
            own = self._prefix(router.prefix)
            found = [
                self._joined(self._joined(outer, self._prefix(m.prefix)), "" if m.replaces_prefix else own)
                for m in mounts
                for outer in self._prefixes(m.parent)
            ]
            alone = [] if mounts or router.needs_mount else [self._joined(router.unmounted_at, own)]
            self._known_prefixes[node] = list(dict.fromkeys(found))[:MAX_PREFIXES] or alone
        return self._known_prefixes[node]

    def _prefix(self, expression: Expression) -> str:
        text = self._lookup.text(expression)
        return UNKNOWN_PREFIX if text is None else text

    def _joined(self, prefix: str, path: str) -> str:
        whole = f"{prefix.rstrip('/')}/{path.lstrip('/')}" if path else prefix
        return whole if self._plugin.keeps_trailing_slash else whole.rstrip("/")

    def _handler(self, route: Route) -> tuple[FileEntry, int, Definition | None]:
        handler = route.handler
        found = self._lookup.definition(handler) if isinstance(handler, Name) else None
        if not isinstance(found, Definition) and isinstance(block := self._lookup.origin(handler), Block):
            defined = definitions_in(self._index, [self._lookup.file(block.view)])
            named = (d for d in defined if d.symbol.name == block.name)
            found = next((d for d in named if d.symbol.first_line <= block.line <= d.symbol.end_line), None)
        if isinstance(found, Definition):
            return found.file, found.symbol.line, found
        return self._lookup.file(route.at.view), route.at.line, None


def _default_export(view: View) -> Expression:
    return next((each.value for each in view.assigned(DEFAULT_EXPORT)), None)
