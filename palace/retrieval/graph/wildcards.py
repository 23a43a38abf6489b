"""Picks the wildcard imports that may offer a name, so that a long `export *` index is read only once."""

from collections import defaultdict

from palace.retrieval.graph.files import Files
from palace.retrieval.graph.scopes import FileScopes
from palace_scanners.facts import Import

MAX_TRIED_IN_TURN = 8
_ANY_NAME = "*"


class Wildcards:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._offers: dict[tuple[int, int], dict[str, list[int]]] = {}

    def offering(self, file: FileScopes, scope: int, name: str) -> list[Import]:
        """Return a scope's wildcard imports in their order, less those that can't have the name."""
        imports = file.imports.get((scope, _ANY_NAME), [])
        # Only with explicit exports are a module's names all in its file: elsewhere it has submodules too.
        if len(imports) <= MAX_TRIED_IN_TURN or not file.language.resolver.explicit_exports:
            return imports
        key = (file.file.id, scope)
        if key not in self._offers:
            self._offers[key] = self._by_name(file, imports)
        offers = self._offers[key]
        return [imports[n] for n in sorted({*offers.get(name, ()), *offers.get(_ANY_NAME, ())})]

    def _by_name(self, file: FileScopes, imports: list[Import]) -> dict[str, list[int]]:
        """Map each name to the positions of the imports that have it. A nested index is under `*`."""
        offers = defaultdict(list)
        for position, imported in enumerate(imports):
            target = file.rules.bound_target(file.file.path, imported)
            for source in map(self._files.scopes, self._files.module(target.paths).files if target else ()):
                for scope, name in (*source.declared, *source.imports, *source.bindings):
                    if scope == 0:
                        offers[name].append(position)
        return offers
