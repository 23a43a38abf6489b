"""JavaScript and TypeScript: relative paths, the aliases of a tsconfig, and the repository's own packages.

Imports lead where TypeScript's compiler takes them, except that code comes before its declaration file,
and a source file before what is built from it. What only bundlers allow is tried last.
"""

import re
from collections.abc import Iterator

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, RepositoryFiles, Target, folder_of, is_inside, join
from palace_scanners.languages.javascript.packages import Packages, expand
from palace_scanners.languages.javascript.tsconfig import Configs
from palace_scanners.manifests import table

_SOURCE_ENDINGS = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".ts", ".jsx", ".js", ".d.ts"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
"""For an ending in an import, the endings of the files that it may mean."""
_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue", ".svelte", ".json")
_PLATFORMS = ("", ".native", ".ios", ".android", ".web")
_RELATIVE = re.compile(r"\.\.?(?:/|$)")
_COMPILED = re.compile(r"(?:\.d)?\.([cm]?)[jt]s(x?)$")
_BUILD_FOLDER = re.compile(r"(?:dist|lib|build|out|esm|cjs|es)(?:/(?:esm|cjs|es|mjs|commonjs|types))?(?:/|$)")
_FRAMEWORK_ALIASES = {
    "$lib": ["src/lib"],
    "$lib/*": ["src/lib/*"],
    "@/*": ["src/*", "app/*", "*"],
    "~/*": ["src/*", "app/*", "*"],
}
"""SvelteKit, Nuxt and Vue CLI set these in files that they generate. No package can have such a name."""


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._packages = Packages(tree)
        self._configs = Configs(tree, self._config_in_package)

    def resolve(self, importer: str, imported: Import) -> Target | None:
        path = next(filter(None, self._candidates(importer, imported.module.partition("?")[0])), None)
        return Target((path,), imported.name) if path else None

    def _candidates(self, importer: str, module: str) -> Iterator[str | None]:
        config = self._configs.of(importer)
        if _RELATIVE.match(module):
            place = join(folder_of(importer), module)
            yield self._module(importer, place, is_folder=module.rpartition("/")[2] in ("", ".", ".."))
            for root in config.root_dirs:
                if is_inside(place, root):
                    inside = place[len(root) :].lstrip("/")
                    yield from (self._module(importer, join(other, inside)) for other in config.root_dirs)
            yield from self._sources(importer, place)
            return
        aliased = [join(place) for place in expand(config.paths, module, importer)]
        for place in aliased:
            yield self._module(importer, place)
            yield from self._sources(importer, place)
        yield from (self._module(importer, join(base, module)) for base in config.base_url)
        yield from self._in_package(importer, module)
        if (package := self._packages.around(importer)) is None:
            return
        for target in expand(table(self._packages.manifests[package].get("imports")), module, importer):
            is_path = _RELATIVE.match(target)
            yield from (
                self._entry(importer, join(package, target))
                if is_path
                else self._in_package(importer, target)
            )
        if not aliased:
            yield from (
                self._module(importer, join(package, p)) for p in expand(_FRAMEWORK_ALIASES, module, importer)
            )

    def _in_package(self, importer: str, module: str) -> Iterator[str | None]:
        if found := self._packages.locate(importer, module):
            folder, subpath = found
            for entry in self._packages.entries(importer, folder, subpath):
                yield from self._entry(importer, entry, is_folder=entry == folder)
            yield self._module(importer, join(folder, "src", subpath))

    def _config_in_package(self, config: str, module: str) -> Iterator[str]:
        if found := self._packages.locate(config, module):
            yield from self._packages.entries(config, *found)

    def _entry(self, importer: str, place: str, *, is_folder: bool = False) -> Iterator[str | None]:
        yield from self._sources(importer, place)
        yield self._module(importer, place, is_folder=is_folder)

    def _sources(self, importer: str, built: str) -> Iterator[str | None]:
        """Yield the files that a package's built file may come from, by its configs and then by custom."""
        if (package := self._packages.around(built)) is None:
            return
        places = [place for config in self._configs.in_folder(package) for place in config.sources_of(built)]
        inside = built[len(package) :].lstrip("/")
        if build_folder := _BUILD_FOLDER.match(inside):
            # A file that is there may be written by hand, so only `src` takes its place.
            roots = ("src",) if self._file(importer, built) else ("src", "source", "lib", "")
            places += [join(package, root, inside[build_folder.end() :]) for root in roots]
        for place in places:
            # A bundler makes `a.mjs` and `a.cjs` from `a.ts`.
            for written in (_COMPILED.sub(r".\1js\2", place), _COMPILED.sub("", place)):
                yield self._file(importer, written) or self._file(importer, join(written, "index"))

    def _module(self, importer: str, place: str, *, is_folder: bool = False) -> str | None:
        """Return the file that a place means: that file, or else the folder's entry."""
        if not is_folder and (file := self._file(importer, place)):
            return file
        if place in self._packages.manifests:
            for entry in self._packages.entries(importer, place, ""):
                if entry != place:
                    options = (
                        *self._sources(importer, entry),
                        self._file(importer, entry),
                        self._file(importer, join(entry, "index")),
                    )
                    if file := next(filter(None, options), None):
                        return file
        return self._file(importer, join(place, "index"))

    def _file(self, importer: str, place: str) -> str | None:
        """TypeScript imports `./a.js` to mean `a.ts`, and bundlers allow no ending at all."""
        stem, dot, ending = place.rpartition(".")
        endings = _SOURCE_ENDINGS.get(dot + ending)
        has_ending = bool(dot) and "/" not in ending
        is_javascript = importer.endswith(tuple(_SOURCE_ENDINGS))
        if has_ending and place in self.tree and (is_javascript or not endings):
            return place
        if endings is None:
            stem, endings = place, (".js", ".jsx", *_ENDINGS) if is_javascript else _ENDINGS
        platforms = self._configs.of(importer).module_suffixes or _PLATFORMS
        found = self.tree.first(stem + platform + ending for platform in platforms for ending in endings)
        return found or self.tree.first([place])
