"""C#: `using` names a namespace or a type, and a file also sees the namespaces around its own."""

import functools
import re
from collections.abc import Iterator

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, Namespaces, RepositoryFiles, Target, folder_of, folders_above

_GLOBAL_USING = re.compile(r'(?:^\W?global using (?:global::)?|<Using Include=")([\w.]+)[;"]', re.MULTILINE)
# Any file may hold a global using, but reading them all would make every edit resolve every import again.
_HOLD_GLOBAL_USINGS = ("Using.cs", "Usings.cs", "Imports.cs", "Global.cs", "Globals.cs", ".csproj")


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._namespaces = Namespaces(tree, (".cs",), ".")
        self._projects = {folder_of(path) for path in tree.ending_in(".csproj")}
        self._project_of = functools.cache(self._find_project)
        self._global_usings: dict[str, set[str]] = {}
        for path in tree.ending_in(*_HOLD_GLOBAL_USINGS):
            used = _GLOBAL_USING.findall(tree.read(path))
            self._global_usings.setdefault(self._project_of(path), set()).update(used)

    def resolve(self, importer: str, imported: Import) -> Target | None:
        written = imported.module.removeprefix("global::").partition("<")[0]
        names = [f"{outer}.{written}".lstrip(".") for outer in _outwards(self.tree.packages[importer])]
        for name in names:
            if files := self._namespaces.files(name):
                return Target(files, "")
        for name in names:
            namespace, inside = self._namespaces.split(name)
            # Only the written name may be spread over the namespace's files: `System` is not `App.System`.
            is_written = name == written and len(inside) == 1
            if namespace and (is_written or self._namespaces.named_after(namespace, inside[0], importer)):
                # A partial class may be in several files.
                files = self._namespaces.files(namespace)
                return Target(files, ".".join(inside))
        return None

    def qualified(self, user: str, names: list[str]) -> Target | None:
        for outer in _outwards(self.tree.packages[user]):
            namespace, inside = self._namespaces.split(".".join([outer, *names]).lstrip("."))
            if len(inside) < len(names):
                return Target(self._namespaces.files(namespace), ".".join(inside))
        return None

    def sees(self, user: str, definer: str) -> bool:
        namespace = self.tree.packages[definer]
        if not namespace:
            return self._project_of(user) == self._project_of(definer)
        if f"{self.tree.packages[user]}.".startswith(f"{namespace}."):
            return True
        return namespace in self._global_usings.get(self._project_of(user), ())

    def _find_project(self, path: str) -> str:
        return next((folder for folder in folders_above(path) if folder in self._projects), "")


def _outwards(namespace: str) -> Iterator[str]:
    while namespace:
        yield namespace
        namespace = namespace.rpartition(".")[0]
    yield ""
