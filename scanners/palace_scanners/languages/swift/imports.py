"""Swift: an import names a module, and the files of one module see each other."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from palace_scanners.facts import Import
from palace_scanners.imports import (
    ImportRules,
    RepositoryFiles,
    Target,
    folder_of,
    folders_above,
    join,
    nearest,
)

_TARGET_FOLDERS = frozenset({"Sources", "Source", "Tests"})
_MANIFEST_TOKEN = re.compile(
    r'\.(?:target|testTarget|executableTarget|macro)\(\s*name:\s*"(?P<name>[^"]+)"'
    r'|\bpath:\s*"(?P<path>[^"]*)"|//.*|"[^"]*"|[()]'
)


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        projects = {
            path.partition(".xcodeproj/")[0].rpartition("/")[0] for path in tree.named("project.pbxproj")
        }
        sources = [path for path in tree.ending_in(".swift") if not _is_manifest(path)]
        self._names = {
            join(folder_of(manifest), path): name
            for manifest in tree.named("Package.swift")
            for name, path in _placed_targets(tree.read(manifest))
        }
        """Maps a module's folder to its name, where a package's manifest gives the folder."""
        self._module_of = {
            path: next((f for f in folders_above(path) if f in self._names), _module_folder(path, projects))
            for path in sources
        }
        self._files: dict[str, list[str]] = defaultdict(list)
        for path, folder in self._module_of.items():
            self._files[folder].append(path)

    def resolve(self, importer: str, imported: Import) -> Target | None:
        named = [f"{f}/" for f in self._files if self._names.get(f, f.rpartition("/")[2]) == imported.module]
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


def _placed_targets(manifest: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the `path` argument of each target that has one."""
    depth, name = 0, ""
    for token in _MANIFEST_TOKEN.finditer(manifest):
        if not depth:
            depth, name = (1, token["name"]) if token["name"] else (0, "")
        elif token["name"] or token[0] == "(":
            depth += 1
        elif token[0] == ")":
            depth -= 1
        elif depth == 1 and token["path"] is not None:
            yield name, token["path"]


def _module_folder(path: str, projects: set[str]) -> str:
    """A package's `Sources/<Module>`, else a folder beside an Xcode project, else the top folder."""
    above = list(folders_above(path))
    for folder, parent in pairwise(above):
        if parent.rpartition("/")[2] in _TARGET_FOLDERS or parent in projects:
            return folder
    return join(*above[-2:-1])
