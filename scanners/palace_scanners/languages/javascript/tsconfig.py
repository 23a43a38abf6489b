"""tsconfig.json and jsconfig.json: the config that a file belongs to, and what that says about paths."""

from collections.abc import Callable, Iterator
from typing import Any

from palace_scanners.imports import RepositoryFiles, folder_of, folders_above, is_inside, join, matches
from palace_scanners.manifests import at, items, read_json, strings_in, table

_NAMES = ("tsconfig.json", "jsconfig.json")
_OWN_FOLDER = "${configDir}"
_MAX_EXTENDS = 32


class Config:
    """A config's settings, with those that it inherits."""

    def __init__(self, chain: dict[str, dict[str, Any]]) -> None:
        """Take the content of a config and of everything that it extends, by path, strongest first."""
        self._chain = chain
        self.folder = folder_of(next(iter(chain), ""))
        self.base_url = self._places("compilerOptions", "baseUrl")[:1]
        origin, patterns = self._setting("compilerOptions", "paths")
        base = self.base_url[0] if self.base_url else origin
        self.paths = {
            pattern: [self._place(base, place) for place in strings_in(places)]
            for pattern, places in table(patterns).items()
        }
        self.root_dirs = self._places("compilerOptions", "rootDirs")
        self.module_suffixes = strings_in(self._setting("compilerOptions", "moduleSuffixes")[1])
        self._outputs = [
            *self._places("compilerOptions", "declarationDir"),
            *self._places("compilerOptions", "outDir"),
        ]
        self._files = self._places("files")
        lists_files = any(self._setting(key)[1] is not None for key in ("files", "include"))
        self._include = self._places("include") if lists_files else [self.folder]
        self._exclude = self._places("exclude")

    def includes(self, path: str) -> bool:
        def covers(patterns: list[str]) -> bool:
            return any(matches(join(pattern, "**"), path) for pattern in patterns)

        return path in self._files or (covers(self._include) and not covers(self._exclude))

    def sources_of(self, built: str) -> Iterator[str]:
        """Yield the places that a file in the config's output folder may have been compiled from."""
        for output in self._outputs:
            if is_inside(built, output):
                # Without `rootDir`, the root is the folder that all the inputs share.
                inputs = [*(p.partition("*")[0] for p in self._include), *map(folder_of, self._files)]
                roots = self._places("compilerOptions", "rootDir") or [*inputs, self.folder]
                yield from (join(root, built[len(output) :].lstrip("/")) for root in roots)

    def _setting(self, *keys: str) -> tuple[str, object]:
        """Return the folder of the config that gives a setting, and the value. A null clears a setting."""
        for path, content in self._chain.items():
            if keys[-1] in (section := table(at(content, *keys[:-1]))):
                return folder_of(path), section[keys[-1]]
        return self.folder, None

    def _places(self, *keys: str) -> list[str]:
        origin, value = self._setting(*keys)
        return [self._place(origin, written) for written in strings_in(value)]

    def _place(self, origin: str, written: str) -> str:
        base = self.folder if written.startswith(_OWN_FOLDER) else origin
        return join(base, written.removeprefix(_OWN_FOLDER).replace("\\", "/").lstrip("/"))


class Configs:
    def __init__(self, tree: RepositoryFiles, in_package: Callable[[str, str], Iterator[str]]) -> None:
        """`in_package` gives the places that a package's name means to a config that extends it."""
        self._tree = tree
        self._in_package = in_package
        self._content = tree.cached(self._read)
        self._config = tree.cached(self._load)
        self.in_folder = tree.cached(self._find_in_folder)
        self.of = tree.cached(self._find_owner)

    def _read(self, path: str) -> dict[str, Any]:
        return read_json(self._tree.read(path))

    def _find_owner(self, path: str) -> Config:
        """Return the nearest config that includes a file."""
        nearby: list[Config] = []
        for folder in folders_above(path):
            configs = self.in_folder(folder)
            if owner := next((config for config in configs if config.includes(path)), None):
                return owner
            nearby += [config for config in configs if is_inside(path, config.folder)]
        # A file that no config lists is still compiled when a listed file imports it.
        return next((config for config in nearby if config.paths or config.base_url), Config({}))

    def _find_in_folder(self, folder: str) -> list[Config]:
        """Return what a folder's main config refers to, that config, and the folder's other configs."""
        main = [path for name in _NAMES if (path := join(folder, name)) in self._tree]
        reached = list(main)
        for path in reached:
            for reference in items(self._content(path).get("references")):
                place = join(folder_of(path), str(at(reference, "path")))
                found = self._tree.first((place, join(place, "tsconfig.json")))
                if found and found not in reached:
                    reached.append(found)
        others = [p for p in self._tree.in_folder(folder, ".json") if p.startswith(join(folder, "tsconfig."))]
        return [self._config(path) for path in dict.fromkeys([*reached[len(main) :], *main, *others])]

    def _load(self, config: str) -> Config:
        chain: dict[str, dict[str, Any]] = {}
        pending = [config]
        while pending and len(chain) < _MAX_EXTENDS:
            if (path := pending.pop()) not in chain:
                chain[path] = self._content(path)
                bases = (self._extended(path, name) for name in strings_in(chain[path].get("extends")))
                pending += filter(None, bases)
        return Config(chain)

    def _extended(self, config: str, name: str) -> str | None:
        in_package = name.rpartition("node_modules/")[2]
        is_path = name.startswith(".") and in_package == name
        places = [join(folder_of(config), name)] if is_path else self._in_package(config, in_package)
        options = (p for place in places for p in (place, f"{place}.json", join(place, "tsconfig.json")))
        return self._tree.first(path for path in options if path.endswith((".json", ".jsonc")))
