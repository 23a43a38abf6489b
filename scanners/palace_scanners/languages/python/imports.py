"""Python: relative imports, and absolute ones from the source roots that the importer can see."""

import sys
from collections.abc import Iterable

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, RepositoryFiles, Target, folder_of, folders_above, join

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_SOURCE_FOLDERS = ("", "src", "lib", "python")
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        projects = ["", *(folder_of(path) for name in _MANIFESTS for path in tree.named(name))]
        self._installed = list(dict.fromkeys(join(p, s) for p in projects for s in _SOURCE_FOLDERS))
        self._roots: dict[str, list[str]] = {}
        self._modules: dict[str, str | None] = {}

    def resolve(self, importer: str, imported: Import) -> Target | None:
        module = imported.module.lstrip(".")
        location = module.replace(".", "/")
        for root in self._search_path(importer, len(imported.module) - len(module), module):
            base = f"{root}/{location}".strip("/")
            if imported.name not in ("", "*") and (submodule := self._module(f"{base}/{imported.name}")):
                return Target((submodule,), "")
            if path := self._module(base):
                return Target((path,), imported.name)
        return None

    def submodule(self, path: str, name: str) -> str | None:
        is_package = path.rpartition("/")[2].startswith("__init__.")
        return self._module(join(folder_of(path), name)) if is_package else None

    def bound_target(self, importer: str, imported: Import) -> Target | None:
        if not (imported.name or imported.alias):  # `import a.b` binds `a`
            imported = Import(imported.module.partition(".")[0], "", "", imported.line)
        return self.resolve(importer, imported)

    def local_name(self, imported: Import, target: Target | None) -> str:
        return imported.alias or imported.name or imported.module.partition(".")[0]

    def _search_path(self, importer: str, dots: int, module: str) -> Iterable[str]:
        if dots:
            return list(folders_above(importer))[dots - 1 : dots]
        folder = folder_of(importer)
        if module.partition(".")[0] in sys.stdlib_module_names:
            # Only a script's own folder comes before the standard library.
            return [] if self._is_package(folder) else [folder]
        if folder not in self._roots:
            above = [f for f in folders_above(importer) if not self._is_package(f)]
            self._roots[folder] = list(dict.fromkeys([*above, *self._installed]))
        return self._roots[folder]

    def _is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self.tree

    def _module(self, base: str) -> str | None:
        if base not in self._modules:
            self._modules[base] = self.tree.first((base + ending).lstrip("/") for ending in _ENDINGS)
        return self._modules[base]
