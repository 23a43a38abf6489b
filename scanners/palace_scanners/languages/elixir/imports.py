"""Elixir: a module is found by the name that a file declares, wherever that file lies."""

from collections import defaultdict

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, RepositoryFiles, Target, nearest
from palace_scanners.language import whole_name


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._files: defaultdict[str, list[str]] = defaultdict(list)
        # A file's package lists its outermost modules.
        for path, modules in sorted(tree.packages.items()):
            for module in modules.split() if path.endswith((".ex", ".exs")) else ():
                self._files[module].append(path)

    def resolve(self, importer: str, imported: Import) -> Target | None:
        return self.qualified(importer, imported.module.split("."))

    def qualified(self, user: str, names: list[str]) -> Target | None:
        for count in range(len(names), 0, -1):
            module = ".".join(names[:count])
            self.tree.depend_on("package", module)
            if paths := self._files.get(module):
                found = user if user in paths else nearest(user, paths) or paths[0]
                return Target((found,), ".".join([whole_name(module), *names[count:]]))
        return None

    def sees(self, user: str, definer: str) -> bool:
        """Every module can be reached by its full name."""
        return True
