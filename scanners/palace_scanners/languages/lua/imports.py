"""Lua: `require "a.b"` loads `a/b.lua` or `a/b/init.lua` from some folder on the search path."""

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, Target, folders_above, nearest

_SEARCH_FOLDERS = ("lua", "src", "lib", "lualib")
_BUILT_IN = frozenset({"coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8"})


class Rules(ImportRules):
    def resolve(self, importer: str, imported: Import) -> Target | None:
        if imported.module in _BUILT_IN:
            return None
        stem = imported.module.replace(".", "/")
        endings = [f"{stem}.lua", f"{stem}/init.lua"]
        if imported.module.endswith(".lua"):
            endings.append(imported.module.removeprefix("./"))
        above = set(folders_above(importer))
        for ending in endings:
            # A bare name such as `json` is often a dependency's, so it must lie in a likely folder.
            candidates = [
                path
                for path in self.tree.with_ending(ending)
                for root in [path.removesuffix(ending).rstrip("/")]
                if "/" in stem or root in above or root.rpartition("/")[2] in _SEARCH_FOLDERS
                if path != importer
            ]
            if found := nearest(importer, candidates):
                return Target((found,), imported.name)
        return None

    def sees(self, user: str, definer: str) -> bool:
        """Every file sees the globals of every other."""
        return True
