"""C and C++: an include is beside the includer, or under a folder that could be on the search path."""

import functools

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, Target, folder_of, join, nearest
from palace_scanners.languages import language_of
from palace_scanners.languages.c import is_header

_INCLUDE_FOLDERS = ("include", "inc", "src", "")


class Rules(ImportRules):
    def resolve(self, importer: str, imported: Import) -> Target | None:
        written = imported.module.strip("<>")
        is_system_style = written != imported.module
        if not is_system_style and (beside := join(folder_of(importer), written)) in self.tree:
            return Target((beside,), imported.name)
        candidates = [path for path in self.tree.with_ending(written) if path != importer]
        if is_system_style:
            # <time.h> is not util/time.h, nor <vector> a script of that name.
            candidates = [
                path
                for path in candidates
                if path.removesuffix(written).rstrip("/").rpartition("/")[2] in _INCLUDE_FOLDERS
                or ("/" in written and not written.startswith("sys/"))
            ]
            candidates = [path for path in candidates if is_header(path) or "/" in written]
        found = nearest(importer, candidates)
        return Target((found,), imported.name) if found else None

    def local_name(self, imported: Import, target: Target | None) -> str:
        return "*"

    def sees(self, user: str, definer: str) -> bool:
        """Source files see each other through the linker.

        A header is seen without an include only by other headers, which often rely on the order of includes.
        """
        return (kind := _kind_of(definer)) == "source" or kind == "header" == _kind_of(user)


@functools.lru_cache(maxsize=100_000)
def _kind_of(path: str) -> str:
    return "header" if is_header(path) else "source" if language_of(path).family == "c" else "other"
