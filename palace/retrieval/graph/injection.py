"""Resolves the parameters that a framework fills in. The rules are in `palace_scanners/frameworks/`."""

import re
from collections.abc import Iterator
from itertools import islice

from palace.index.roles import Role
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.evaluator import Evaluator
from palace.retrieval.graph.files import MAX_NAMESAKE_FILES, Files
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.values import Collection, Named, Value
from palace_scanners.chains import last_name
from palace_scanners.facts import NO_SYMBOL
from palace_scanners.frameworks import Framework, Function, frameworks_of


def injected(evaluator: Evaluator, file: FileScopes, scope: int, name: str) -> Value:
    """Return the value that a framework passes for a parameter of the function around a scope."""
    position = file.scopes[scope].symbol
    if position == NO_SYMBOL:
        return None
    for framework in frameworks_of(file.language):
        if framework.injects_into(_describe(file, position)):
            for provider in _providers(evaluator.files, framework, file.file.path, name):
                if provider != file.definition(position):
                    value = evaluator.result(Named(provider))
                    # A provider that yields is declared as an iterator, but passes the element.
                    return value.element if isinstance(value, Collection) else value
    return None


def injected_into(files: Files, provider: Definition) -> Iterator[Definition]:
    """Yield the functions that have a parameter which a framework fills with this provider's result."""
    home, name = files.scopes(provider.file), provider.symbol.name
    parameter = re.compile(rf"[(,]\s*{re.escape(name)}\s*[,:)]")
    for framework in frameworks_of(home.language):
        if provider.position < 0 or not framework.is_provider(_describe(home, provider.position)):
            continue
        for other in map(
            files.scopes, (f for f in files.index.files_with_words(name) if f.role == Role.TEST)
        ):
            if provider in islice(_providers(files, framework, other.file.path, name), 1):
                for position, symbol in enumerate(other.symbols):
                    if parameter.search(symbol.signature) and framework.injects_into(
                        _describe(other, position)
                    ):
                        yield other.definition(position)


def _providers(files: Files, framework: Framework, path: str, name: str) -> Iterator[Definition]:
    """Yield the providers of a name, from the framework's own places first and then from source files."""
    nearby = framework.provider_paths(path)
    candidates = [f for f in files.defining(name) if f.path in nearby or f.role == Role.SOURCE]
    candidates.sort(key=lambda other: nearby.index(other.path) if other.path in nearby else len(nearby))
    for other in map(files.scopes, candidates[:MAX_NAMESAKE_FILES]):
        for position in other.declared.get((0, name), ()):
            if framework.is_provider(_describe(other, position)):
                yield other.definition(position)


def _describe(file: FileScopes, position: int) -> Function:
    symbol = file.symbols[position]
    above = range(symbol.first_line, symbol.line)
    calls = file.references.calls if above else ()
    decorators = frozenset(last_name(call.chain) for call in calls if call.line in above)
    return Function(symbol.name, decorators, file.file.role == Role.TEST)
