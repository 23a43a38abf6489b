"""Ruby: `require_relative` starts beside the file, and `require` at a folder on the load path."""

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, Target, folder_of, join, nearest

_LOAD_PATH_FOLDERS = ("lib", "test", "spec", "vendor_ruby", "")
_TEST_FOLDERS = frozenset({"test", "tests", "spec"})


class Rules(ImportRules):
    def resolve(self, importer: str, imported: Import) -> Target | None:
        written = imported.module if imported.module.endswith((".rb", ".rake")) else f"{imported.module}.rb"
        if written.startswith("."):
            found = self.tree.first([join(folder_of(importer), written)])
        else:
            on_path = [
                path
                for path in self.tree.with_ending(written)
                if path.removesuffix(written).rstrip("/").rpartition("/")[2] in _LOAD_PATH_FOLDERS
            ]
            found = nearest(importer, on_path)
        return Target((found,), imported.name) if found else None

    def local_name(self, imported: Import, target: Target | None) -> str:
        return "*"

    def sees(self, user: str, definer: str) -> bool:
        """All loaded files share one namespace, but a program doesn't load its tests."""
        return definer.endswith(".rb") and (_is_test(user) or not _is_test(definer))


def _is_test(path: str) -> bool:
    return not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])
