"""Python test parameters that a fixture of the same name fills in."""

from typing import TYPE_CHECKING

from palace.index.roles import Role
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.files import MAX_NAMESAKE_FILES
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.values import Collection, Named, Value
from palace_scanners.chains import last_name
from palace_scanners.facts import NO_SYMBOL
from palace_scanners.imports import folders_above, join

if TYPE_CHECKING:
    from palace.retrieval.graph.resolver import Resolver


def injected(resolver: "Resolver", file: FileScopes, scope: int, name: str) -> Value:
    """The nearest fixture wins: the file's own, then a conftest.py above it, then a plug-in's."""
    position = file.scopes[scope].symbol
    if file.language.name != "python" or file.file.role != Role.TEST or position == NO_SYMBOL:
        return None
    user = file.definition(position)
    if not (user.symbol.name.startswith("test") or _is_fixture(file, user)):
        return None
    nearby = [file.file.path, *(join(folder, "conftest.py") for folder in folders_above(file.file.path))]
    files = [f for f in resolver.files.defining(name) if f.path in nearby or f.role == Role.SOURCE]
    files.sort(key=lambda other: nearby.index(other.path) if other.path in nearby else len(nearby))
    for other in map(resolver.files.scopes, files[:MAX_NAMESAKE_FILES]):
        for candidate in map(other.definition, other.declared.get((0, name), ())):
            if candidate != user and _is_fixture(other, candidate):
                value = resolver.result(Named(candidate))
                return value.element if isinstance(value, Collection) else value  # one that yields
    return None


def _is_fixture(file: FileScopes, definition: Definition) -> bool:
    decorators = range(definition.symbol.first_line, definition.symbol.line)
    calls = file.references.calls if decorators else ()
    return any(call.line in decorators and last_name(call.chain) == "fixture" for call in calls)
