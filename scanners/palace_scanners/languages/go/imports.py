"""Go: an import names a folder, under the module path of a go.mod."""

import re

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, RepositoryFiles, Target, folder_of
from palace_scanners.languages.go.modules import Modules

_VERSION = re.compile(r"[/.]v\d+$")


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._modules = Modules(tree)

    def resolve(self, importer: str, imported: Import) -> Target | None:
        for folder in self._modules.folders(importer, imported.module):
            files = self.tree.in_folder(folder, ".go")
            if sources := tuple(p for p in files if not p.endswith("_test.go")):
                return Target(sources, imported.name)
        return None

    def local_name(self, imported: Import, target: Target | None) -> str:
        declared = self.tree.packages[target.paths[0]] if target else ""
        return (
            imported.alias
            or imported.name
            or declared
            or _VERSION.sub("", imported.module).rpartition("/")[2]
        )

    def sees(self, user: str, definer: str) -> bool:
        same_package = (
            folder_of(user) == folder_of(definer) and self.tree.packages[user] == self.tree.packages[definer]
        )
        return same_package and (user.endswith("_test.go") or not definer.endswith("_test.go"))
