"""The folders that hold source code, and how much."""

import re
import sqlite3
from collections import Counter, defaultdict

from palace.index.roles import Role
from palace_scanners.imports import folder_of, folders_above

MANIFEST_NAMES = (
    *("package.json", "pyproject.toml", "setup.cfg", "setup.py", "Cargo.toml", "go.mod", "composer.json"),
    *("pom.xml", "build.gradle", "build.gradle.kts", "Package.swift"),
)
MANIFEST_SUFFIXES = (".csproj", ".gemspec")
TRUNK_SHARE = 0.8

# Hundreds of translations or static files say nothing about the size of a subsystem.
BULK = re.compile(r"(?:^|/)(?:locales?|i18n|l10n|translations|static|assets|\.[^/]*)(?:/|$)")
_TOOLING = {"scripts", "tools", "bench", "benches", "extra", "extras", "ci", "hack", "bin"}


class FolderTree:
    """The folders that hold source code, with the number of source files in each."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.direct: Counter[str] = Counter()
        """Source files in a folder itself."""
        self.size: Counter[str] = Counter()
        """Source files in a folder and below it."""
        self.children: defaultdict[str, set[str]] = defaultdict(set)
        # By its suffix, Maven's manifest counts as data.
        select = "SELECT path, role FROM files WHERE role IN (?, ?) OR (role = ? AND path GLOB '*pom.xml')"
        rows = connection.execute(select, (int(Role.SOURCE), int(Role.CONFIG), int(Role.DATA))).fetchall()
        for folder, count in Counter(folder_of(path) for path, role in rows if role == Role.SOURCE).items():
            if not BULK.search(folder):
                self._add(folder, count)
        manifests = [(folder_of(path), role == Role.SOURCE) for path, role in rows if is_manifest(path)]
        # A `setup.py` is source code itself, and alone it makes no package.
        self.packages = {home for home, is_source in manifests if home and self.size[home] > is_source}
        """Folders below the root that have a manifest of their own."""

    def _add(self, folder: str, count: int) -> None:
        self.direct[folder] = count
        for above in (folder, *folders_above(folder)):
            self.size[above] += count
            if above:
                self.children[folder_of(above)].add(above)

    def trunk(self, home: str) -> list[str]:
        """Return the chain of folders from `home` down to where its code branches, such as
        `src/main/java/com/x`.
        """
        way = [home]
        while parts := [c for c in self.children[way[-1]] if c.rpartition("/")[2] not in _TOOLING]:
            largest = max(parts, key=self.size.__getitem__)
            whole = self.direct[way[-1]] + sum(self.size[part] for part in parts)
            if self.size[largest] < TRUNK_SHARE * whole or largest in self.packages:
                break
            way.append(largest)
        return way


def is_manifest(path: str) -> bool:
    return path.rpartition("/")[2] in MANIFEST_NAMES or path.endswith(MANIFEST_SUFFIXES)
