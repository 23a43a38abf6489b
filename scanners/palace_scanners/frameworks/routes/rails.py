"""Rails: the calls in `config/routes.rb`, read in order with the scope that the blocks around them set."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inflection import pluralize, singularize, underscore

from palace_scanners.frameworks.routes import ANY, UNKNOWN_PREFIX, VERBS, Fact, Route, RoutePlugin
from palace_scanners.frameworks.view import Block, Call, Expression, Items, Lookup, View

_ACTIONS = (
    ("index", ["GET"], "collection", ""),
    ("create", ["POST"], "collection", ""),
    ("new", ["GET"], "collection", "new"),
    ("edit", ["GET"], "member", "edit"),
    ("show", ["GET"], "member", ""),
    ("update", ["PATCH", "PUT"], "member", ""),
    ("destroy", ["DELETE"], "member", ""),
)
_UNNAMED_ACTIONS = ("index", "create", "new", "show", "update", "destroy")
_DEVISE = {
    ("database_authenticatable", "sessions"): "GET sign_in new, POST sign_in create, DELETE sign_out destroy",
    ("recoverable", "passwords"): "GET password/new new, GET password/edit edit, PATCH password update, "
    "PUT password update, POST password create",
    ("registerable", "registrations"): "GET cancel cancel, GET sign_up new, GET edit edit, "
    "PATCH / update, PUT / update, DELETE / destroy, POST / create",
    (
        "confirmable",
        "confirmations",
    ): "GET confirmation/new new, GET confirmation show, POST confirmation create",
    ("lockable", "unlocks"): "GET unlock/new new, GET unlock show, POST unlock create",
}
"""For each module that a model can pass to `devise`, its controller and each method, path and action."""


class _Scope(NamedTuple):
    path: str = ""
    module: str = ""
    controller: str = ""
    shallow_path: str = ""
    """The path without the resources in it, under which a shallow resource's members stand."""
    is_shallow: bool = False
    places: dict[str, str] = {}  # noqa: RUF012
    """The paths of `collection`, `member` and `new` in the innermost resource."""
    is_placed: bool = False
    """Directly inside one of those, where a standard action's name adds nothing to the path."""


class Plugin(RoutePlugin):
    families = ("ruby",)
    triggers = ("routes draw",)

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        for call in view.called("draw"):
            if call.receiver and isinstance(block := call.argument(-1), Block):
                yield from _Mapper(view.path.rpartition("config/")[0], lookup).body(block, _Scope())


class _Mapper:
    def __init__(self, root: str, lookup: Lookup) -> None:
        self._root, self._lookup = root, lookup
        self._concerns: dict[str, Expression] = {}
        self._open: list[Expression] = []

    def body(self, body: Expression, scope: _Scope) -> Iterator[Route]:
        if isinstance(body, Block | View) and body not in self._open:
            self._open.append(body)
            view, within = (body.view, body) if isinstance(body, Block) else (body, None)
            for call in view.calls:
                if call.within is within:
                    yield from self._call(call, scope)
            self._open.pop()

    def _call(self, call: Call, scope: _Scope) -> Iterator[Route]:
        name, block = "" if call.receiver else call.name, call.argument(-1)
        names = [text for each in call.arguments for text in self._lookup.texts(each)]
        if name in (*VERBS, "match", "root"):
            yield from self._match(call, names, scope)
        elif name in ("resources", "resource"):
            for each in names:
                yield from self._resource(call, each, scope)
        elif name == "devise_for":
            for each in names:
                yield from self._devise(call, each, scope)
        elif name == "concern" and names:
            self._concerns[names[0]] = block
        elif name == "concerns":
            for each in names:
                yield from self.body(self._concerns.get(each), scope)
        elif name == "draw" and names:
            yield from self.body(self._lookup.view_at(f"{self._root}config/routes/{names[0]}.rb"), scope)
        elif isinstance(block, Block):
            yield from self.body(block, self._inside(call, name, names, scope))

    def _inside(self, call: Call, name: str, names: list[str], scope: _Scope) -> _Scope:
        if name in scope.places:
            return scope._replace(path=scope.places[name], is_placed=True)
        if name == "shallow":
            return scope._replace(is_shallow=True)
        if name == "controller" and names:
            return scope._replace(controller=names[0])
        if name not in ("namespace", "scope"):
            return scope
        written = "/".join(names) or (UNKNOWN_PREFIX if len(call.arguments) > 1 else "")
        path = self._option(call, "path", written)
        return scope._replace(
            path=_join(scope.path, path),
            shallow_path=_join(scope.shallow_path, self._option(call, "shallow_path", path)),
            module=_join(scope.module, self._option(call, "module", written if name == "namespace" else "")),
            controller=self._option(call, "controller", scope.controller),
            is_shallow=scope.is_shallow or _is_true(call, "shallow"),
        )

    def _resource(self, call: Call, name: str, scope: _Scope) -> Iterator[Route]:
        is_plural, segment = call.name == "resources", self._option(call, "path", name)
        is_shallow = _is_true(call, "shallow") if "shallow" in call.keywords else scope.is_shallow
        collection = member = nested = _join(scope.path, segment)
        if is_plural:
            base = _join(scope.shallow_path, segment) if is_shallow else collection
            parameter = self._option(call, "param", "id")
            member = f"{base}/:{parameter}"
            nested = f"{base}/:{singularize(self._option(call, 'as', name))}_{parameter}"
        inner = scope._replace(
            path=nested,
            module=_join(scope.module, self._option(call, "module", "")),
            controller=self._option(call, "controller", name if is_plural else pluralize(name)),
            is_shallow=is_shallow,
            places={"collection": collection, "member": member, "new": f"{collection}/new"},
            is_placed=False,
        )
        only, left_out = (self._lookup.texts(call.keywords.get(key)) for key in ("only", "except"))
        left_out += [] if is_plural else ["index"]
        for action, methods, place, suffix in _ACTIONS:
            if action not in left_out and ("only" not in call.keywords or action in only):
                handler = self._action(inner.module, inner.controller, action)
                yield Route(None, methods, _join(inner.places[place], suffix), handler, call)
        for concern in self._lookup.texts(call.keywords.get("concerns")):
            yield from self.body(self._concerns.get(concern), inner)
        yield from self.body(call.argument(-1), inner)

    def _devise(self, call: Call, name: str, scope: _Scope) -> Iterator[Route]:
        model = underscore(self._option(call, "class_name", singularize(name)))
        view = self._lookup.view_at(f"{self._root}app/models/{model}.rb")
        modules = [module for each in (view.called("devise") if view else ()) for module in each.arguments]
        only, skipped = (self._lookup.texts(call.keywords.get(key)) for key in ("only", "skip"))
        base = _join(scope.path, self._option(call, "path", name))
        names, controllers = call.keywords.get("path_names"), call.keywords.get("controllers")
        for (module, kind), routes in _DEVISE.items():
            if module in modules and not {kind, kind[:-1], "all"} & {*skipped} and (not only or kind in only):
                controller = self._option(controllers, kind, f"devise/{kind}")
                for method, path, action in map(str.split, routes.split(", ")):
                    renamed = "/".join(self._option(names, part, part) for part in path.split("/"))
                    handler = self._action(scope.module, controller, action)
                    yield Route(None, [method], _join(base, renamed), handler, call)

    def _match(self, call: Call, paths: list[str], scope: _Scope) -> Iterator[Route]:
        target = call.keywords.get("to")
        if call.name == "root":
            target, paths = target or call.argument(0), [""]
        elif not call.arguments:  # `get "path" => "controller#action"`
            paths, target = list(call.keywords)[:1], next(iter(call.keywords.values()), None)
            paths = [path for path in paths if "#{" not in path]
        via = self._lookup.texts(call.keywords.get("via")) if call.name == "match" else [call.name]
        methods = [{"all": ANY, "root": "GET"}.get(each, each) for each in via]
        on = self._option(call, "on", "")
        for path in paths:
            plain = re.sub(r"\(\.:format\)$", "", path)
            folder, _, last = plain.strip("/").replace("-", "_").rpartition("/")
            is_shorthand = folder and re.fullmatch(r"[\w/]+", folder + last) and "action" not in call.keywords
            controller = self._option(call, "controller", folder if is_shorthand else scope.controller)
            action = self._option(call, "action", last)
            if text := self._lookup.text(target):
                named, _, action = text.rpartition("#")
                controller = named or scope.controller
            handler = self._action(scope.module, controller, action) if text or not target else None
            is_symbol = (call.line, path) not in call.view.strings
            if is_symbol and (on or scope.is_placed) and path in _UNNAMED_ACTIONS:
                plain = ""
            whole = _join(
                scope.places.get(on, scope.path), self._lookup.text(call.keywords.get("path")) or plain
            )
            yield Route(None, methods, whole, handler, call)

    def _action(self, module: str, controller: str, action: str) -> Block | None:
        name = controller if controller.startswith("/") else _join(module, controller)
        view = self._lookup.view_at(f"{self._root}app/controllers{name}_controller.rb")
        return next((block for block in view.blocks if block.name == action), None) if view else None

    def _option(self, options: Expression, key: str, default: str) -> str:
        if not isinstance(options, Items) or key not in options.keywords:
            return default
        text = self._lookup.text(options.keywords[key])
        return UNKNOWN_PREFIX if text is None else text


def _is_true(call: Call, key: str) -> bool:
    return getattr(call.keywords.get(key), "text", "") == "true"


def _join(outer: str, inner: str) -> str:
    """An optional segment such as `(/:locale)` brings its own slash."""
    inner = inner.strip("/")
    whole = re.sub(r"^/\(/", "/(", f"{outer}/{inner}") if inner else outer
    return re.sub(r"(?<=.)/(\(+)/?", r"\1/", whole)
