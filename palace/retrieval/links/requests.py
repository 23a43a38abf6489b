"""Finds the requests that reach a handler: in clients and tests, and in the text of a query."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace.retrieval.links.lookup import IndexLookup
from palace.retrieval.links.routes import Endpoint, endpoints
from palace.retrieval.links.urls import HOLE, fixed_steps, reached
from palace.retrieval.query import Query
from palace_scanners.facts import VALUE_KINDS
from palace_scanners.frameworks.routes import VERBS
from palace_scanners.frameworks.view import Call, Expression, Items, Joined, Name, View

MAX_URL_CHARACTERS = 500
_VERB = "|".join(VERBS)
_NAMED_AFTER_METHOD = re.compile(rf"(?i)({_VERB})(?:_?json|(?:from|as)json)?(?:async|for\w+)?")
_METHOD_VALUE = re.compile(rf"(?i)(?:.*\.)?(?:method)?({_VERB})")
_REQUESTING = re.compile(r"(?i)fetch|request|axios|^(?:ajax|open|urlopen|visit|goto|useSWR|exchange|uri)$")


class Request(NamedTuple):
    file: FileEntry
    line: int
    endpoint: Endpoint
    resolved: bool
    """False if the method or the start of the URL is not known, or if the URL fits several handlers."""


def handlers_asked_for(index: Index, query: Query) -> list[Endpoint]:
    """Return the routes of the first request in a query that reaches any."""
    routes = endpoints(index)
    for method, url in query.requests:
        if fitting := reached(routes, method, url) or reached(routes, method, url, any_prefix=True):
            return fitting
    return []


def requests_to(index: Index, handler: Definition) -> list[Request]:
    """Return the lines of code that request one of a handler's routes."""
    if handler.file.role == Role.TEST or (
        handler.symbol.kind in VALUE_KINDS and "." in handler.symbol.qualified
    ):
        return []
    routes = endpoints(index, index.language_of(handler.file.path).family)
    return _requests(index, [e for e in routes if e.handler and e.handler.identity == handler.identity])


def requests_into(index: Index, files: Iterable[FileEntry]) -> list[Request]:
    """Return the lines of code that request a route whose handler, named or not, is in one of these files."""
    own = set(files)
    families = sorted({index.language_of(file.path).family for file in own if file.role != Role.TEST})
    return _requests(index, [e for family in families for e in endpoints(index, family) if e.file in own])


def _requests(index: Index, wanted: list[Endpoint]) -> list[Request]:
    lookup, found = IndexLookup(index), list[Request]()
    words = sorted({step for each in wanted for step in fixed_steps(each.route)[-1:]})
    files = dict.fromkeys(
        file
        for word in words
        for file in index.files_with_words(word)
        if index.language_of(file.path).grammar
        and re.search(rf"/{re.escape(word)}|{re.escape(word)}/", index.text(file))
    )
    for file in files:
        requests = index.derived(
            ("requests", file.id), partial(_requests_in, lookup, file), lambda r: len(r) + 1
        )
        found += [each for each in requests if each.endpoint in wanted]
    return found


def _requests_in(lookup: IndexLookup, file: FileEntry) -> list[Request]:
    routes, found = endpoints(lookup.index), list[Request]()
    declarations = {each.declared_at for each in routes}
    for line, method, url in _urls_in(lookup.view(file), lookup, every_string=file.role == Role.TEST):
        if (file.path, line) in declarations or len(url) > MAX_URL_CHARACTERS:
            continue
        whole = reached(routes, method, url.lstrip(HOLE))
        fitting = whole or (reached(routes, method, url.lstrip(HOLE), any_prefix=True) if method else [])
        is_sure = bool(whole and method) and len({(each.file, each.line) for each in fitting}) == 1
        found += [Request(file, line, each, is_sure) for each in fitting]
    return found


def _urls_in(view: View, lookup: IndexLookup, *, every_string: bool) -> Iterator[tuple[int, str, str]]:
    """Yield the line, the method and the URL of each request. A URL that no call takes has no method."""
    taken = set()
    for call in view.calls:
        if call.decorates or (method := _method(call, lookup)) is None:
            continue
        for argument in (_option(call, "url", "path"), *call.arguments[:2]):
            if "/" in (url := _url(argument, lookup)):
                taken.add(url)
                lines = (
                    n for n, text in view.strings if text == argument and call.line <= n <= call.end_line
                )
                yield next(lines, call.line), method, url
                break
    for line, text in view.strings if every_string else ():
        if (url := _url(text, lookup)).lstrip(HOLE).startswith("/") and url not in taken:
            yield line, "", url


def _method(call: Call, lookup: IndexLookup) -> str | None:
    """Return the method of a call that looks like a request, "" if it can't be told, or else None."""
    if named := _NAMED_AFTER_METHOD.fullmatch(call.name):
        return named[1].upper()
    if not (_REQUESTING.search(call.name) or _option(call, "url")):
        return None
    option = _option(call, "method", "type")
    for value in (option, *call.arguments[:2]):
        if found := _METHOD_VALUE.fullmatch(
            value.text if isinstance(value, Name) else lookup.text(value) or ""
        ):
            return found[1].upper()
    has_unread_options = option or any(not isinstance(each, Items) for each in call.arguments[1:])
    return "" if has_unread_options else "GET"


def _option(call: Call, *names: str) -> Expression:
    """Return a keyword argument, or an entry of an object that is passed."""
    holders = (each for each in (call, *call.arguments) if isinstance(each, Items))
    return next(filter(None, (each.argument(None, *names) for each in holders)), None)


def _url(expression: Expression, lookup: IndexLookup, depth: int = 3) -> str:
    value = lookup.origin(expression)
    if isinstance(value, Joined) and depth:
        return "".join(_url(part, lookup, depth - 1) for part in value.parts)
    if isinstance(value, Call) and value.name.lower() in ("format", "sprintf") and depth:
        template = value.receiver if isinstance(value.receiver, str) else value.argument(0)
        return re.sub("%[sdv]", HOLE, _url(template, lookup, depth - 1))
    return value if isinstance(value, str) else HOLE
