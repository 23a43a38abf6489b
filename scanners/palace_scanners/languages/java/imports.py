"""Java, Kotlin and Scala: an import is a declared package and then a name in it."""

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, Namespaces, RepositoryFiles, Target, folder_of


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._packages = Namespaces(tree, (".java", ".kt", ".kts", ".scala"), ".")

    def resolve(self, importer: str, imported: Import) -> Target | None:
        target = self._absolute(importer, imported.module, imported.name)
        if target or not importer.endswith(".scala"):
            return target
        # A Scala import may also start at an object in the importer's package, or at a package around it.
        own = self.tree.packages[importer]
        if imported.module[:1].isupper():
            return self._absolute(importer, f"{own}.{imported.module}", imported.name)
        while own:
            full_name = f"{own}.{imported.module}"
            if self._packages.files(full_name) or len(self._packages.split(full_name)[0]) > len(own):
                return self._absolute(importer, full_name, imported.name)
            own = own.rpartition(".")[0]
        return None

    def _absolute(self, importer: str, module: str, name: str) -> Target | None:
        if name == "*" and (files := self._packages.files(module)):
            return Target(files, name)
        package, inside = self._packages.split(module)
        if not package:
            return None
        files = self._packages.named_after(package, inside[0], importer)
        # Java names a public class's file after it. The others may put anything in any file of the package.
        files = files or tuple(path for path in self._packages.files(package) if not path.endswith(".java"))
        return Target(files, ".".join(inside)) if files else None

    def local_name(self, imported: Import, target: Target | None) -> str:
        return imported.alias or imported.name or imported.module.rpartition(".")[2]

    def qualified(self, user: str, names: list[str]) -> Target | None:
        return self._absolute(user, ".".join(names), "")

    def sees(self, user: str, definer: str) -> bool:
        package = self.tree.packages[user]
        if package != self.tree.packages[definer] or (_is_test(definer) and not _is_test(user)):
            return False
        return bool(package) or folder_of(user) == folder_of(definer)


def _is_test(path: str) -> bool:
    return "/src/test/" in f"/{path}" or "/src/androidTest/" in f"/{path}"
