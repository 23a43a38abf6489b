"""Django's URL configurations, with class-based views and the routers of Django REST framework."""

import re
from collections.abc import Iterator
from dataclasses import replace

from palace_scanners.frameworks.routes import ANY, VERBS, Fact, Mount, Route, RoutePlugin, Router
from palace_scanners.frameworks.view import Block, Call, Expression, Items, Joined, Lookup, Name, View

_PATTERNS = ("path", "re_path", "url")
_GROUP = re.compile(r"\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)")
_REQUIRED = {"require_GET": ["GET"], "require_POST": ["POST"], "require_safe": ["GET", "HEAD"]}
_ACTIONS = {
    "list": ("GET", False, "ListModelMixin|ModelViewSet"),
    "create": ("POST", False, "CreateModelMixin|(?<!ReadOnly)ModelViewSet"),
    "retrieve": ("GET", True, "RetrieveModelMixin|ModelViewSet"),
    "update": ("PUT", True, "UpdateModelMixin|(?<!ReadOnly)ModelViewSet"),
    "partial_update": ("PATCH", True, "UpdateModelMixin|(?<!ReadOnly)ModelViewSet"),
    "destroy": ("DELETE", True, "DestroyModelMixin|(?<!ReadOnly)ModelViewSet"),
}
"""For each action of a view set: its method, whether it is about one object, and the bases that have it."""


class Plugin(RoutePlugin):
    families = ("python",)
    triggers = ("urlpatterns",)
    keeps_trailing_slash = True

    def read(self, view: View, lookup: Lookup) -> Iterator[Fact]:
        if assignments := view.assigned("urlpatterns"):
            roots = _roots(lookup)
            yield Router(view, needs_mount=bool(roots) and view not in roots)
        for assignment in view.assignments:
            if assignment in assignments:
                yield from _patterns(view, assignment.value, lookup)
        for call in view.calls:
            if call.name in ("DefaultRouter", "SimpleRouter"):
                yield Router(call, needs_mount=True)
            elif call.name == "register" and call.receiver:
                yield from _view_set(call, lookup)
            elif isinstance(call.receiver, Name) and call.receiver.text == "urlpatterns":
                yield from _patterns(view, call.argument(-1), lookup)


def _roots(lookup: Lookup) -> list[View]:
    settings = (each for view in lookup.views("ROOT_URLCONF") for each in view.assigned("ROOT_URLCONF"))
    modules = (lookup.module(each.view, each.value) for each in settings if isinstance(each.value, str))
    return list(filter(None, modules))


def _patterns(parent: Expression, written: Expression, lookup: Lookup, depth: int = 12) -> Iterator[Fact]:
    """Report whatever may stand for URL patterns: a list, a sum, a pattern, a module or a router's URLs."""
    value = lookup.origin(written) if depth else None
    inner: list[Expression] = []
    if isinstance(written, Name) and written.text.endswith(".urls") and not isinstance(value, View):
        yield Mount(parent, replace(written, text=written.text.removesuffix(".urls")))
    elif isinstance(value, View):
        yield Mount(parent, value)
    elif isinstance(value, Call) and value.name in _PATTERNS:
        path, target = _path(value, lookup), value.argument(1, "view")
        if isinstance(target, Call) and target.name == "include":
            yield Router(value, path, needs_mount=True)
            yield Mount(parent, value)
            included = _included(target, lookup)
            yield from _patterns(value, included, lookup, depth - 1)
        elif not (isinstance(target, Name) and target.text.endswith(".urls")):
            yield from (Route(parent, *each, value) for each in _views(path, target, lookup))
    elif isinstance(value, Items):
        inner = value.arguments  # This also looks into wrappers such as `i18n_patterns`.
    elif isinstance(value, Joined):
        inner = value.parts
    for each in inner:
        yield from _patterns(parent, each, lookup, depth - 1)


def _included(call: Call, lookup: Lookup) -> Expression:
    included = call.argument(0)
    if type(included) is Items and isinstance(included.argument(1), str) and included.argument(1):
        included = included.argument(0)  # The second item is the application's name.
    return lookup.module(call.view, included) if isinstance(included, str) else included


def _path(call: Call, lookup: Lookup) -> str | None:
    text = lookup.text(call.argument(0, "route"))
    return text if text is None or call.name == "path" else _from_regex(text)


def _from_regex(text: str) -> str:
    return _GROUP.sub(r"<\1>", text).removeprefix("^").removesuffix("$").removesuffix("?").replace("\\.", ".")


def _views(
    path: str | None, target: Expression, lookup: Lookup
) -> Iterator[tuple[list[str], Expression, Expression]]:
    """Yield the methods, the path and the handler, looking inside decorators that are applied by a call."""
    while isinstance(target, Call) and target.name != "as_view" and target.arguments:
        target = target.arguments[0]
    made = lookup.origin(target)
    if isinstance(made, Call) and made.name == "as_view":
        members, bases = _inherited(made.receiver, lookup)
        actions = made.argument(0)
        if isinstance(actions, Items):
            for verb, action in actions.keywords.items():
                yield [verb], path, members.get(lookup.text(action) or "", made.receiver)
            return
        verbs = [verb for verb in VERBS if verb in members]
        yield from (([verb], path, members[verb]) for verb in verbs)
        if not verbs or any(base.endswith("View") and base not in ("View", "APIView") for base in bases):
            yield [ANY], path, made.receiver
        return
    decorators = made.decorators if isinstance(made, Block) else []
    methods = [method for each in decorators for method in _REQUIRED.get(each.name, ())]
    for each in decorators:
        if each.name in ("api_view", "require_http_methods"):
            methods = lookup.texts(each.argument(0) or "GET")
    yield methods or [ANY], path, target


def _inherited(name: Expression, lookup: Lookup) -> tuple[dict[str, Block], list[str]]:
    """Return a class's methods with those that it inherits, and its bases from outside the repository."""
    members: dict[str, Block] = {}
    outside, pending, seen = [], [name], set()
    for each in pending:
        if not isinstance(block := lookup.origin(each), Block):
            outside += [each.text.rpartition(".")[2]] if isinstance(each, Name) else []
        elif block not in seen:
            seen.add(block)
            members = {member.name: member for member in block.members} | members
            pending += block.bases
    return members, outside


def _view_set(call: Call, lookup: Lookup) -> Iterator[Route]:
    router, prefix = lookup.origin(call.receiver), lookup.text(call.argument(0, "prefix"))
    view_set = call.argument(1, "viewset")
    if (
        not isinstance(router, Call)
        or prefix is None
        or not isinstance(block := lookup.origin(view_set), Block)
    ):
        return
    members, bases = _inherited(view_set, lookup)
    slash = router.argument(None, "trailing_slash")
    end = "" if isinstance(slash, Name) and slash.text == "False" else "/"
    fields = [
        each for name in ("lookup_url_kwarg", "lookup_field") for each in block.view.assigned(name, block)
    ]
    key = lookup.text(fields[0].value) if fields else "pk"
    paths = {False: _from_regex(prefix), True: f"{_from_regex(prefix)}/<{key}>"}
    for name, (method, is_detail, providers) in _ACTIONS.items():
        if name in members or re.search(providers, " ".join(bases)):
            yield Route(call.receiver, [method], paths[is_detail] + end, members.get(name, view_set), call)
    for member in members.values():
        if action := member.decorator("action"):
            detail = action.argument(None, "detail")
            own = _from_regex(lookup.text(action.argument(None, "url_path")) or member.name)
            path = f"{paths[isinstance(detail, Name) and detail.text == 'True']}/{own}{end}"
            yield Route(
                call.receiver, lookup.texts(action.argument(0, "methods") or "GET"), path, member, call
            )
