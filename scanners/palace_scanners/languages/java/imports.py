"""Java and Kotlin: an import is a declared package and then a name in it."""

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, Namespaces, RepositoryFiles, Target, folder_of


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._packages = Namespaces(tree, (".java", ".kt", ".kts"), ".")

    def resolve(self, importer: str, imported: Import) -> Target | None:
        if imported.name == "*" and (files := self._packages.files(imported.module)):
            return Target(files, imported.name)
        package, inside = self._packages.split(imported.module)
        if not package:
            return None
        files = self._packages.named_after(package, inside[0], importer)
        # Java names a public class's file after it. Kotlin may put anything in any file of the package.
        files = files or tuple(path for path in self._packages.files(package) if not path.endswith(".java"))
        return Target(files, ".".join(inside)) if files else None

    def local_name(self, imported: Import, target: Target | None) -> str:
        return imported.alias or imported.name or imported.module.rpartition(".")[2]

    def qualified(self, user: str, names: list[str]) -> Target | None:
        return self.resolve(user, Import(".".join(names), "", "", 0))

    def sees(self, user: str, definer: str) -> bool:
        package = self.tree.packages[user]
        if package != self.tree.packages[definer] or (_is_test(definer) and not _is_test(user)):
            return False
        return bool(package) or folder_of(user) == folder_of(definer)


def _is_test(path: str) -> bool:
    return "/src/test/" in f"/{path}" or "/src/androidTest/" in f"/{path}"
