"""JavaScript and TypeScript: relative paths, tsconfig `paths` and `baseUrl`, and workspace packages."""

import re
from collections.abc import Iterator
from typing import Any

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, RepositoryFiles, Target, folder_of, folders_above, join
from palace_scanners.manifests import read_json, strings_in, table

_SUFFIXES = (
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mjs",
    ".cjs",
    ".mts",
    ".cts",
    ".d.ts",
    ".vue",
    ".svelte",
    ".json",
)
_COMPILED = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|lib|build|out)(?:/(?:esm|cjs|es|types))?/")
_MAX_EXTENDS = 8

Aliases = list[tuple[str, list[str]]]
"""Import patterns, each with the paths that it maps to. What `*` matches is substituted into the paths."""


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._manifests = {folder_of(path): read_json(tree.read(path)) for path in tree.named("package.json")}
        by_depth = sorted(self._manifests, key=len, reverse=True)
        self._packages = {str(self._manifests[folder].get("name")): folder for folder in by_depth}
        self._aliases: dict[str, Aliases] = {}

    def resolve(self, importer: str, imported: Import) -> Target | None:
        for candidate in self._candidates(importer, imported.module.partition("?")[0]):
            if path := self.source_file(candidate):
                return Target((path,), imported.name)
        return None

    def source_file(self, base: str) -> str | None:
        """TypeScript imports `./a.js` to mean `a.ts`, and bundlers allow no ending at all."""
        if base in self.tree:
            return base
        stems = (_COMPILED.sub("", base), join(base, "index"))
        return self.tree.first(stem + suffix for stem in stems for suffix in _SUFFIXES)

    def _candidates(self, importer: str, module: str) -> Iterator[str]:
        if module.startswith("."):
            place = join(folder_of(importer), module)
            yield place
            if place in self._manifests:
                yield from self.package_entries(place, "")
            return
        yield from _expand(self._aliases_in(folder_of(importer)), module)
        parts = module.split("/")
        length = 2 if module.startswith("@") else 1
        if (folder := self._packages.get("/".join(parts[:length]))) is not None:
            yield from self.package_entries(folder, "/".join(parts[length:]))

    def package_entries(self, folder: str, subpath: str) -> Iterator[str]:
        """Yield the paths where a package's entry may be: the built files, and their likely sources."""
        manifest = self._manifests[folder]
        exports = manifest.get("exports")
        by_subpath = {key: value for key, value in table(exports).items() if key.startswith(".")}
        aliases = [(key, strings_in(value)) for key, value in (by_subpath or {".": exports}).items()]
        entries = list(_expand(aliases, f"./{subpath}" if subpath else "."))
        if not subpath:
            entries += strings_in([manifest.get(key) for key in ("source", "module", "main", "types")])
        for entry in entries:
            yield join(folder, _BUILD_FOLDER.sub("src/", entry))
            yield join(folder, entry)
        yield join(folder, "src", subpath)
        yield join(folder, subpath)

    def _aliases_in(self, folder: str) -> Aliases:
        if folder not in self._aliases:
            above = list(folders_above(join(folder, "_")))
            config = self.tree.first(join(f, n) for f in above for n in ("tsconfig.json", "jsconfig.json"))
            aliases = self._config_aliases(config) if config else []
            if (package := next((f for f in above if f in self._manifests), None)) is not None:
                imports = table(self._manifests[package].get("imports"))
                aliases += [(key, [join(package, p) for p in strings_in(to)]) for key, to in imports.items()]
                aliases.append(("$lib/*", [join(package, "src/lib/*")]))  # SvelteKit generates this one
            self._aliases[folder] = aliases
        return self._aliases[folder]

    def _config_aliases(self, config: str) -> Aliases:
        base_url: str | None = None
        paths: tuple[str, dict[str, Any]] | None = None
        for path, options in self._config_chain(config):
            if base_url is None and isinstance(options.get("baseUrl"), str):
                base_url = join(folder_of(path), options["baseUrl"])
            if paths is None and table(options.get("paths")):
                paths = (folder_of(path), options["paths"])
        base, patterns = paths or ("", {})
        base = base if base_url is None else base_url
        aliases = [(key, [join(base, p) for p in strings_in(places)]) for key, places in patterns.items()]
        return aliases if base_url is None else [*aliases, ("*", [join(base_url, "*")])]

    def _config_chain(self, config: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """A config's compiler options, then those of what it extends or refers to."""
        pending = [config]
        for path in pending:
            content = read_json(self.tree.read(path))
            yield path, table(content.get("compilerOptions"))
            for other in (
                *reversed(strings_in(content.get("extends"))),
                *strings_in(content.get("references")),
            ):
                place = join(folder_of(path), other)
                found = self.tree.first((place, f"{place}.json"))
                if found and found not in pending and len(pending) < _MAX_EXTENDS:
                    pending.append(found)


def _expand(aliases: Aliases, module: str) -> Iterator[str]:
    """The places that a module name stands for, most specific pattern first."""
    for pattern, places in sorted(aliases, key=lambda a: ("*" in a[0], -len(a[0].partition("*")[0]))):
        prefix, star, suffix = pattern.partition("*")
        if not star and module == pattern:
            yield from places
        elif star and module.startswith(prefix) and module.endswith(suffix):
            matched = module[len(prefix) : len(module) - len(suffix)]
            yield from (place.replace("*", matched) for place in places)
