"""PHP: `use` names something in a declared namespace; `require` and `include` name a file."""

import re

from palace_scanners.facts import Import
from palace_scanners.imports import (
    ImportRules,
    Namespaces,
    RepositoryFiles,
    Target,
    folder_of,
    folders_above,
    join,
)
from palace_scanners.manifests import at, read_json, strings_in, table

_INCLUDE = re.compile(
    r"""\(?(?:(?P<anchor>(?:\\?dirname\()*__(?:DIR|FILE)__)(?:,(?P<levels>\d))?\)*\.)?"""
    r"""["']?(?P<path>[^"'$()]+)["']?\)?"""
)

# Drupal keeps PHP under all of these.
_SUFFIXES = (".php", ".module", ".install", ".inc", ".theme", ".profile", ".engine")


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._namespaces = Namespaces(tree, _SUFFIXES, "\\")
        self._autoload = tree.cached(self._read_autoload)

    def resolve(self, importer: str, imported: Import) -> Target | None:
        if imported.name == "*":
            path = self._included(importer, imported.module)
            return Target((path,), "*") if path else None
        full_name = imported.module.lstrip("\\")
        namespace, _, name = full_name.rpartition("\\")
        if files := self._autoloaded(importer, full_name) or self._namespaces.named_after(
            namespace, name, importer
        ):
            return Target(files, name)
        if files := self._namespaces.files(full_name):
            return Target(files, "")
        files = self._namespaces.files(namespace) if namespace else ()
        return Target(files, name) if files else None

    def _autoloaded(self, importer: str, full_name: str) -> tuple[str, ...]:
        """Return the file that Composer loads for a class, whatever stubs or copies also declare it."""
        found = self.tree.first(
            join(folder, full_name[len(prefix) :].replace("\\", "/") + ".php")
            for project in folders_above(importer)
            for prefix, folder in self._autoload(project)
            if full_name.startswith(prefix)
        )
        return (found,) if found else ()

    def _read_autoload(self, project: str) -> list[tuple[str, str]]:
        """Return the PSR-4 prefixes in a folder's composer.json with their folders, longest first."""
        if (path := join(project, "composer.json")) not in self.tree:
            return []
        manifest = read_json(self.tree.read(path))
        prefixes = [
            (prefix, join(project, folder))
            for section in ("autoload", "autoload-dev")
            for prefix, folders in table(at(manifest, section, "psr-4")).items()
            for folder in strings_in(folders)
        ]
        return sorted(prefixes, key=lambda pair: -len(pair[0]))

    def _included(self, importer: str, expression: str) -> str | None:
        include = _INCLUDE.fullmatch(expression)
        if include is None:
            return None
        if anchor := include["anchor"]:
            ups = anchor.count("dirname") - ("FILE" in anchor) + int(include["levels"] or 1) - 1
            return self.tree.first([join(folder_of(importer), *[".."] * ups, include["path"].lstrip("/"))])
        # The include path is set at run time; it usually holds one of the folders above.
        return self.tree.first(join(folder, include["path"]) for folder in folders_above(importer))

    def local_name(self, imported: Import, target: Target | None) -> str:
        if imported.name == "*":
            return "*" if target else ""
        return imported.alias or imported.module.rpartition("\\")[2]

    def qualified(self, user: str, names: list[str]) -> Target | None:
        for outer in (self.tree.packages[user], ""):
            namespace, inside = self._namespaces.split("\\".join([outer, *names]).lstrip("\\"))
            if len(inside) < len(names):
                return Target(self._namespaces.files(namespace), ".".join(inside))
        return None

    def sees(self, user: str, definer: str) -> bool:
        # A function that is not in the caller's namespace is looked for in the global one.
        return self.tree.packages[definer] in ("", self.tree.packages[user])
