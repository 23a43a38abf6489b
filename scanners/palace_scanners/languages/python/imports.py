"""Python: relative imports, and absolute ones from the source roots that the importer can see."""

import functools
import re
import sys
from collections.abc import Iterator

from palace_scanners.facts import Import
from palace_scanners.imports import (
    ImportRules,
    RepositoryFiles,
    Target,
    folder_of,
    folders_above,
    is_inside,
    join,
)
from palace_scanners.languages.python.projects import MANIFESTS, Project

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_RUN_BY_PATH = re.compile(
    r"(?:^|/)(?:tests?|testing|scripts?|examples?)/|(?:^|/)(?:test_[^/]*|conftest)\.py$|(?<!\.py)$"
)
_SCRIPT = re.compile(r"""\A#!|__name__\s*==\s*["']__main__|\bsys\.path\b""")
_FROM = re.compile(r"^[ \t]*(?:from|import)[ \t]+([\w.]+)", re.MULTILINE)


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        folders = ["", *(folder_of(path) for name in MANIFESTS for path in tree.named(name))]
        self._projects = {folder: Project(tree, folder) for folder in dict.fromkeys(folders)}
        self._installed = dict.fromkeys(root for project in self._projects.values() for root in project.roots)
        self._placed = [pair for project in self._projects.values() for pair in project.packages.items()]
        self._placed.sort(key=lambda pair: -len(pair[0]))
        self._roots = tree.cached(self._find_roots)
        self._text = functools.lru_cache(maxsize=1)(tree.read_importer)
        self._module = tree.cached(self._find_module)

    def resolve(self, importer: str, imported: Import) -> Target | None:
        module = imported.module.lstrip(".")
        for root, base in self._places(importer, len(imported.module) - len(module), module):
            if imported.name not in ("", "*") and (submodule := self._module(f"{base}/{imported.name}")):
                target = Target((submodule,), "")
            elif path := self._module(base):
                target = Target((path,), imported.name)
            else:
                continue
            if root is None or self._is_on_path(root, importer, module.partition(".")[0]):
                return target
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

    def _places(self, importer: str, dots: int, module: str) -> Iterator[tuple[str | None, str]]:
        """Yield the places where a module may be, each after its root if that may be off the import path."""
        location = module.replace(".", "/")
        folder = folder_of(importer)
        if dots:
            yield from ((None, join(f, location)) for f in list(folders_above(importer))[dots - 1 : dots])
        elif module.partition(".")[0] in sys.stdlib_module_names:
            # Only a script's own folder comes before the standard library.
            if not self._is_package(folder):
                yield folder, join(folder, location)
        else:
            for package, place in self._placed:
                if f"{module}.".startswith(f"{package}."):
                    yield None, join(place, location[len(package) + 1 :])
            yield from ((root, f"{root}/{location}".strip("/")) for root in self._roots(folder))

    def _find_roots(self, folder: str) -> list[str]:
        """List the folders above that are not packages, the roots of their projects, and all other roots."""
        above = (folder, *folders_above(folder))
        own = [root for project in self._projects_above(folder) for root in project.roots]
        return list(dict.fromkeys([*(f for f in above if not self._is_package(f)), *own, *self._installed]))

    def _projects_above(self, folder: str) -> list[Project]:
        return [self._projects[f] for f in (folder, *folders_above(folder)) if f in self._projects]

    def _is_on_path(self, root: str, importer: str, name: str) -> bool:
        """Whether a top-level name is looked for in a folder.

        A folder with no `__init__.py` either holds scripts, which import their neighbours by name, or is a
        namespace package, whose modules can't. It counts as the first unless something shows otherwise.
        """
        if root in self._installed:
            return True
        projects = self._projects_above(root)
        text = self._text(importer)
        if _SCRIPT.search(text):
            return True
        if any(project.depends_on(name) for project in projects):
            return False
        if _RUN_BY_PATH.search(importer):
            return True
        return not self._is_namespace_package(root, projects[0], _FROM.findall(text))

    def _is_namespace_package(self, folder: str, project: Project, imported: list[str]) -> bool:
        above = [f for f in (folder, *folders_above(folder)) if is_inside(f, project.folder)]
        source_root = next((f for f in above if f in self._installed), project.folder)
        if source_root == folder:
            return False
        top = folder[len(source_root) :].lstrip("/").partition("/")[0]
        if any(self._is_package(f) for f in above if f != source_root and is_inside(f, source_root)):
            return self._is_package(join(source_root, top))
        is_shipped = project.is_built and source_root != project.folder
        is_imported = any(module.partition(".")[0] in ("", top) for module in imported)
        has_namesake = self._module(join(folder, top)) is not None
        return not has_namesake and (is_shipped or is_imported or f"{project.name}_".startswith(f"{top}_"))

    def _is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self.tree

    def _find_module(self, base: str) -> str | None:
        return self.tree.first((base + ending).lstrip("/") for ending in _ENDINGS)
