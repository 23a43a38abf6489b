"""package.json: which folder a package's name means, and where its `exports` and `imports` lead."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from palace_scanners.imports import RepositoryFiles, folder_of, folders_above, join, matches, nearest
from palace_scanners.manifests import at, items, read_json, read_yaml, strings_in, table

_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_LINK = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?/))(.*)")
_RENAME = re.compile(r"(?:workspace|npm):(@?\w[^@]*)@.*")
_ENTRY_FIELDS = ("source", "module", "main", "types", "typings", "tsconfig")
_OTHER_PLATFORMS = (
    "browser",
    "react-native",
    "deno",
    "bun",
    "worker",
    "workerd",
    "edge-light",
    "react-server",
)


class Packages:
    def __init__(self, tree: RepositoryFiles) -> None:
        self._tree = tree
        self.manifests = {folder_of(path): read_json(tree.read(path)) for path in tree.named("package.json")}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for folder, manifest in self.manifests.items():
            if isinstance(name := manifest.get("name"), str):
                self._by_name[name].append(folder)
        self._member_patterns = tree.cached(self._find_member_patterns)
        self._folder = tree.cached(self._find_folder)

    def around(self, path: str) -> str | None:
        """Return the folder of the package that a file belongs to."""
        return next((folder for folder in folders_above(path) if folder in self.manifests), None)

    def locate(self, importer: str, module: str) -> tuple[str, str] | None:
        """Split a module's name into its package's folder and the path inside that package."""
        parts = module.split("/")
        length = 2 if module.startswith("@") else 1
        folder = self._folder((self.around(importer) or "", "/".join(parts[:length])))
        return None if folder is None else (folder, "/".join(parts[length:]))

    def entries(self, importer: str, folder: str, subpath: str) -> Iterator[str]:
        """Yield the paths that a package offers for a subpath. They are often those of built files."""
        manifest = self.manifests.get(folder, {})
        exports = manifest.get("exports")
        by_subpath = {key: value for key, value in table(exports).items() if key.startswith(".")}
        entries = expand(by_subpath or {".": exports}, f"./{subpath}" if subpath else ".", importer)
        if not subpath:
            entries += strings_in([manifest.get(key) for key in _ENTRY_FIELDS])
        return (join(folder, entry) for entry in (*entries, subpath))

    def _find_folder(self, user_and_name: tuple[str, str]) -> str | None:
        """Return the folder that a package's name means to the package in a folder."""
        user, name = user_and_name
        above = (user, *folders_above(user))
        versions = ((f, at(self.manifests.get(f), key, name)) for f in above for key in _DEPENDENCY_TABLES)
        declarer, version = next(((f, v) for f, v in versions if isinstance(v, str)), ("", ""))
        if link := _LINK.fullmatch(version):
            if (linked := join(declarer, link[1])) in self.manifests:
                return linked
        elif rename := _RENAME.fullmatch(version):
            name = rename[1]
        folders = self._by_name.get(name, [])
        if own := [folder for folder in above if folder in folders]:
            return own[0]
        if members := [folder for folder in folders if self._is_member(folder)]:
            folders = members
        elif version and any(map(self._member_patterns, above)):
            # The dependency comes from a registry, so a folder of this repository only shares its name.
            folders = self._tree.in_other_repositories(user, folders)
        manifest = nearest(join(user, "package.json"), [join(folder, "package.json") for folder in folders])
        return None if manifest is None else folder_of(manifest)

    def _is_member(self, folder: str) -> bool:
        for root in folders_above(folder):
            patterns = self._member_patterns(root)
            matching = [p for p in patterns if matches(join(root, p.removeprefix("!")), folder)]
            if matching and not any(pattern.startswith("!") for pattern in matching):
                return True
        return False

    def _find_member_patterns(self, root: str) -> list[str]:
        """Return the globs with which npm, Yarn, Bun, pnpm or Lerna lists the packages of a workspace."""
        workspaces = at(self.manifests.get(root), "workspaces")
        patterns = items(workspaces) or items(at(workspaces, "packages"))
        for name, parse in (("pnpm-workspace.yaml", read_yaml), ("lerna.json", read_json)):
            if text := self._tree.read(join(root, name)):
                patterns = patterns + items(parse(text).get("packages"))
        return [pattern for pattern in patterns if isinstance(pattern, str)]


def expand(patterns: Mapping[str, Any], module: str, importer: str) -> list[str]:
    """Return the places that the most specific pattern gives a module, with its `*` filled in."""
    if module in patterns:
        return _targets(patterns[module], importer)
    fitting = [
        (len(prefix), len(suffix), pattern)
        for pattern in patterns
        for prefix, star, suffix in [pattern.partition("*")]
        if star and module.startswith(prefix) and module[len(prefix) :].endswith(suffix)
    ]
    if not fitting:
        return []
    before, after, pattern = max(fitting)
    matched = module[before : len(module) - after]
    return [place.replace("*", matched) for place in _targets(patterns[pattern], importer)]


def _targets(value: object, importer: str) -> list[str]:
    """Flatten conditional targets, and put last those for another module system or platform."""
    if not isinstance(value, dict):
        return strings_in(value)
    unlikely = ("import" if importer.endswith((".cjs", ".cts")) else "require", *_OTHER_PLATFORMS)
    return [
        place for key in sorted(value, key=unlikely.__contains__) for place in _targets(value[key], importer)
    ]
