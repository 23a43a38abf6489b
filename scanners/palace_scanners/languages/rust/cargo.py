"""Cargo's manifests: where each crate starts, and what a package's code calls the crates that it uses."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from palace_scanners.imports import RepositoryFiles, folder_of, folders_above, join, nearest
from palace_scanners.manifests import at, read_toml, strings_in, table

_FOLDERS_OF_CRATES = ("src/bin", "tests", "examples", "benches")
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")

Crates = dict[str, str | None]
"""Maps the name that code uses for a crate to its library's file, or to None if that is elsewhere."""


class Packages:
    def __init__(self, tree: RepositoryFiles) -> None:
        self._tree = tree
        self._manifests = {folder_of(path): read_toml(tree.read(path)) for path in tree.named("Cargo.toml")}
        self._libraries: dict[str, str] = {}
        """Maps a package's folder to its library's file."""
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_package: dict[str, list[str]] = defaultdict(list)
        self._crates = functools.cache(self._find_crates)
        self.crate_roots: set[str] = set()
        for folder, manifest in self._manifests.items():
            if (library := join(folder, str(at(manifest, "lib", "path") or "src/lib.rs"))) in tree:
                self._libraries[folder] = library
                self._by_name[self._library_name(folder)].append(library)
                self._by_package[str(at(manifest, "package", "name"))].append(folder)
                self.crate_roots.add(library)
            programs = strings_in([manifest.get(key) for key in ("bin", "test", "example", "bench")])
            programs += strings_in(at(manifest, "package", "build")) or ["build.rs"]
            self.crate_roots.update(join(folder, path) for path in programs if path.endswith(".rs"))
            for crates in _FOLDERS_OF_CRATES:
                self.crate_roots.update(tree.in_folder(join(folder, crates), ".rs"))

    def dependencies_of(self, path: str) -> Crates | None:
        """Return the crates that a file's package declares, or None if the file is in no package."""
        return next((self._crates(f) for f in folders_above(path) if f in self._manifests), None)

    def library(self, user: str, name: str) -> str | None:
        """A name that no manifest declares is the nearest library of that name, usually the package's own."""
        declared = self.dependencies_of(user) or {}
        return declared[name] if name in declared else nearest(user, self._by_name.get(name, []))

    def _find_crates(self, folder: str) -> Crates:
        workspace = self._workspace(folder)
        crates: Crates = {}
        for key, written in _dependencies(self._manifests[folder]):
            base, source = folder, written
            if at(written, "workspace"):
                base, source = workspace, at(self._manifests[workspace], "workspace", "dependencies", key)
            renamed = at(source, "package")
            path = at(source, "path")
            home = join(base, path) if isinstance(path, str) else self._patched(workspace, renamed or key)
            if home is None:
                home = self._cloned(folder, renamed or key)
            if home is not None and home in self._libraries:
                crates[_identifier(key) if renamed else self._library_name(home)] = self._libraries[home]
            elif source is not None:
                crates.setdefault(_identifier(key), None)
        if folder in self._libraries:
            crates[self._library_name(folder)] = crates.get(
                self._library_name(folder), self._libraries[folder]
            )
        return crates

    def _workspace(self, folder: str) -> str:
        """Return the folder of a package's workspace. A package with none is its own."""
        named = [
            join(folder, path) for path in strings_in(at(self._manifests[folder], "package", "workspace"))
        ]
        places = (*named, folder, *folders_above(folder))
        return next((place for place in places if "workspace" in self._manifests.get(place, ())), folder)

    def _patched(self, workspace: str, package: object) -> str | None:
        """Return the folder that `[patch]` puts in place of a published package."""
        for patches in table(self._manifests[workspace].get("patch")).values():
            for key, source in table(patches).items():
                if (at(source, "package") or key) == package and isinstance(path := at(source, "path"), str):
                    return join(workspace, path)
        return None

    def _cloned(self, user: str, package: object) -> str | None:
        """Return the folder of a published package whose source is in another of the indexed repositories."""
        folders = self._tree.in_other_repositories(user, self._by_package.get(str(package), []))
        manifest = nearest(join(user, "Cargo.toml"), [join(folder, "Cargo.toml") for folder in folders])
        return None if manifest is None else folder_of(manifest)

    def _library_name(self, folder: str) -> str:
        manifest = self._manifests[folder]
        return _identifier(at(manifest, "lib", "name") or at(manifest, "package", "name") or "")


def _dependencies(manifest: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for section in (manifest, *table(manifest.get("target")).values()):
        for key in _DEPENDENCY_TABLES:
            yield from table(at(section, key) or at(section, _identifier(key))).items()


def _identifier(name: object) -> str:
    return str(name).replace("-", "_")
