"""Swift: an import names a module, and the files of one module see each other."""

from collections import defaultdict
from itertools import pairwise

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, RepositoryFiles, Target, folders_above, join, nearest

_TARGET_FOLDERS = frozenset({"Sources", "Source", "Tests"})


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        projects = {
            path.partition(".xcodeproj/")[0].rpartition("/")[0] for path in tree.named("project.pbxproj")
        }
        sources = sorted(p for p in tree.packages if p.endswith(".swift") and not _is_manifest(p))
        self._module_of = {path: _module_folder(path, projects) for path in sources}
        self._files: dict[str, list[str]] = defaultdict(list)
        for path, folder in self._module_of.items():
            self._files[folder].append(path)

    def resolve(self, importer: str, imported: Import) -> Target | None:
        named = [f"{folder}/" for folder in self._files if folder.rpartition("/")[2] == imported.module]
        folder = (nearest(importer, named) or "").removesuffix("/")
        if not folder or folder == self._module_of.get(importer):
            return None
        return Target(tuple(self._files[folder]), imported.name)

    def local_name(self, imported: Import, target: Target | None) -> str:
        return "*"

    def sees(self, user: str, definer: str) -> bool:
        return definer in self._module_of and self._module_of.get(user) == self._module_of[definer]


def _is_manifest(path: str) -> bool:
    return path.rpartition("/")[2] == "Package.swift"


def _module_folder(path: str, projects: set[str]) -> str:
    """A package's `Sources/<Module>`, else a folder beside an Xcode project, else the top folder."""
    above = list(folders_above(path))
    for folder, parent in pairwise(above):
        if parent.rpartition("/")[2] in _TARGET_FOLDERS or parent in projects:
            return folder
    return join(*above[-2:-1])
