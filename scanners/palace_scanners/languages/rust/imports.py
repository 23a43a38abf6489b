"""Rust: a path starts at a crate or at the current module, and goes down through module files."""

from palace_scanners.facts import Import
from palace_scanners.imports import ImportRules, RepositoryFiles, Target, folder_of, folders_above, join
from palace_scanners.languages.rust.cargo import Packages

_STANDARD_CRATES = frozenset({"std", "core", "alloc", "proc_macro", "test"})


class Rules(ImportRules):
    def __init__(self, tree: RepositoryFiles) -> None:
        super().__init__(tree)
        self._packages = Packages(tree)
        self._roots = self._packages.crate_roots

    def resolve(self, importer: str, imported: Import) -> Target | None:
        if imported.module.endswith(".rs"):
            path = self.tree.first([join(folder_of(importer), imported.module)])
            return Target((path,), "") if path else None
        steps = _steps(imported)
        start = self._start(importer, imported.within.split(".") if imported.within else [], steps)
        if start is None:
            return None
        path, inside = start
        while inside:
            # Inline modules have no file, but the modules that they declare are in folders of their names.
            below = ((self.submodule(path, "/".join(inside[:n])), n) for n in range(1, len(inside) + 1))
            child, length = next((found for found in below if found[0]), (None, 0))
            if child is None:
                break
            path, inside = child, inside[length:]
        return Target((path,), ".".join(inside))

    def bound_target(self, importer: str, imported: Import) -> Target | None:
        """Prefer the parent module, which often re-exports a function under its own module's name."""
        target = self.resolve(importer, imported)
        above, _, last = imported.module.rpartition("::")
        if target and not target.name and above and last not in ("*", "self", "super"):
            parent = self.resolve(importer, Import(above, "", "", imported.line, within=imported.within))
            if parent and not parent.name:
                return Target(parent.paths, last)
        return target

    def _start(self, importer: str, within: list[str], steps: list[str]) -> tuple[str, list[str]] | None:
        """The file at which a path starts, and the steps from there."""
        if not steps:
            return None
        if steps[0] in ("self", "super"):
            return self._relative(importer, within, steps)
        if steps[0] != "crate" and self.submodule(importer, "/".join([*within, steps[0]])):
            return importer, within + steps
        if crate := self._crate(importer, steps[0]):
            return crate, steps[1:]
        dependencies = self._packages.dependencies_of(importer)
        is_external = dependencies is None or steps[0] in dependencies or steps[0] in _STANDARD_CRATES
        if steps[0][0].isupper() or (len(steps) > 1 and not is_external):
            # The 2015 edition starts every path at the crate's root.
            root = self._root(importer)
            return (root, steps) if root and self.submodule(root, steps[0]) else (importer, within + steps)
        return None

    def _relative(self, path: str, within: list[str], steps: list[str]) -> tuple[str, list[str]] | None:
        while steps and steps[0] in ("self", "super"):
            if steps[0] == "super" and within:
                within = within[:-1]
            elif steps[0] == "super":
                if (parent := self._parent(path)) is None:
                    return None
                path = parent
            steps = steps[1:]
        return path, within + steps

    def local_name(self, imported: Import, target: Target | None) -> str:
        if "::" not in imported.module and not imported.alias and target and not target.name:
            return ""  # `mod parse;` leaves its name free for `pub use parse::parse`
        return imported.alias or imported.name or "".join(_steps(imported)[-1:])

    def submodule(self, path: str, name: str) -> str | None:
        owns_folder = self._is_root(path) or path.rpartition("/")[2] == "mod.rs"
        folder = folder_of(path) if owns_folder else path.removesuffix(".rs")
        child = self.tree.first([join(folder, f"{name}.rs"), join(folder, name, "mod.rs")])
        return None if child == path or name in ("lib", "main") else child

    def module_named(self, importer: str, name: str) -> str | None:
        if name == "super":
            return self._parent(importer)
        return self.submodule(importer, name) or self._crate(importer, name)

    def _crate(self, importer: str, name: str) -> str | None:
        if name == "crate":
            return self._root(importer)
        return self._packages.library(importer, name)

    def _is_root(self, path: str) -> bool:
        return path in self._roots or path.rpartition("/")[2] in ("lib.rs", "main.rs")

    def _root(self, path: str) -> str | None:
        if self._is_root(path):
            return path
        return next(filter(None, map(self._root_in, folders_above(path))), None)

    def _root_in(self, folder: str) -> str | None:
        usual = self.tree.first([join(folder, "lib.rs"), join(folder, "main.rs")])
        return usual or next(
            (path for path in self.tree.in_folder(folder, ".rs") if path in self._roots), None
        )

    def _parent(self, path: str) -> str | None:
        if self._is_root(path):
            return None
        folder = folder_of(path.removesuffix("/mod.rs"))
        return self.tree.first([join(folder, "mod.rs"), f"{folder}.rs"]) or self._root_in(folder)


def _steps(imported: Import) -> list[str]:
    """Split an import's path into names. Both `a::{self}` and `a::*` give only `a`."""
    return [step for step in imported.module.removesuffix("::self").split("::") if step not in ("", "*")]
