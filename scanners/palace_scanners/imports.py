"""What every language's import rules build on: the repository's files, a base class, and path helpers.

Each language subclasses `ImportRules` as `Rules`, in `languages/<name>/imports.py`.
"""

import functools
import importlib
import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple, TypeVar

from palace_scanners.facts import Import
from palace_scanners.language import Language

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Target(NamedTuple):
    """The files that an import leads to."""

    paths: tuple[str, ...]
    name: str
    """The name to look up in those files. It is empty when the files themselves are imported."""


class RepositoryFiles:
    """The view of a repository that import rules get: its paths, their packages, and their text."""

    def __init__(
        self,
        packages: Mapping[str, str],
        read: Callable[[str], str | None],
        is_repository: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self.is_repository = functools.cache(is_repository)
        """Says whether a folder is the top of a nested repository."""
        self.packages = packages
        """Every file, with the package that it declares, if any."""
        self.with_ending = self.cached(self._with_ending)
        """Returns the files whose paths end with a written path, for when the search path is not known."""
        self._read = read
        self._rules: dict[str, ImportRules] = {}

    def depend_on(self, kind: str, subject: str) -> None:
        """Report a look-up. Rules that search `packages` themselves must call this."""

    def cached(self, function: Callable[[K], V]) -> Callable[[K], V]:
        """Cache a function that looks files up. Any other cache would hide those look-ups from a scan."""
        return functools.cache(function)

    def __contains__(self, path: str) -> bool:
        self.depend_on("path", path)
        return path in self.packages

    def read(self, path: str) -> str:
        if path not in self:
            return ""
        self.depend_on("content", path)
        return self._read(path) or ""

    def read_importer(self, path: str) -> str:
        """Read the file whose import is being resolved. A change to it affects no other file's imports."""
        return self._read(path) or ""

    def in_other_repositories(self, user: str, folders: Iterable[str]) -> list[str]:
        """Keep the folders that lie in another repository than the folder `user`."""

        def top(folder: str) -> str:
            return next(f for f in (folder, *folders_above(folder)) if not f or self.is_repository(f))

        return [folder for folder in folders if top(folder) != top(user)]

    def first(self, candidates: Iterable[str]) -> str | None:
        return next((path for path in candidates if path in self), None)

    def named(self, file_name: str) -> list[str]:
        self.depend_on("ending", f"/{file_name}")
        return self._by_name.get(file_name, [])

    def ending_in(self, *endings: str) -> list[str]:
        """Return the files whose names end in one of these ways."""
        for ending in endings:
            self.depend_on("ending", ending)
        return sorted(path for path in self.packages if path.endswith(endings))

    def _with_ending(self, written: str) -> list[str]:
        self.depend_on("ending", ending := f"/{join(written)}")
        return [p for p in self._by_name.get(ending.rpartition("/")[2], ()) if f"/{p}".endswith(ending)]

    def in_folder(self, folder: str, suffix: str) -> list[str]:
        self.depend_on("folder", f"{folder} {suffix}")
        return [path for path in self._by_folder.get(folder, ()) if path.endswith(suffix)]

    def resolve(self, language: Language, importer: str, imported: Import) -> Target | None:
        return self.rules(language).resolve(importer, imported)

    def rules(self, language: Language) -> "ImportRules":
        if language.family not in self._rules:
            module = importlib.import_module(f"palace_scanners.languages.{language.family}.imports")
            self._rules[language.family] = module.Rules(self)
        return self._rules[language.family]

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda path: path.rpartition("/")[2])

    @functools.cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(folder_of)

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in sorted(self.packages):
            groups[key(path)].append(path)
        return groups


class ImportRules:
    """Maps one language's imports to files. The defaults describe a language that has no imports."""

    def __init__(self, tree: RepositoryFiles) -> None:
        self.tree = tree

    def resolve(self, importer: str, imported: Import) -> Target | None:
        """Return the files that an import names, or None when they are not in the repository."""
        return None

    def bound_target(self, importer: str, imported: Import) -> Target | None:
        """Return what the import's local name refers to. Python's `import a.b`, for one, binds `a`."""
        return self.resolve(importer, imported)

    def local_name(self, imported: Import, target: Target | None) -> str:
        """Return the name that an import binds: `*` for all of the target's names, or "" for none."""
        return imported.alias or imported.name

    def submodule(self, path: str, name: str) -> str | None:
        """The file that `name` means as a member of the module at `path`."""
        return None

    def module_named(self, importer: str, name: str) -> str | None:
        """The file that a name means with no import at all, as `crate` does in Rust."""
        return None

    def qualified(self, user: str, names: list[str]) -> Target | None:
        """Resolve a fully qualified name, such as `com.shop.Box.open`, that is used with no import.

        The target's `name` holds the trailing names that remain to be looked up in its files.
        """
        return None

    def sees(self, user: str, definer: str) -> bool:
        """Whether one file may use another's top-level names without importing them."""
        return False


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def join(*parts: str) -> str:
    """A normalised path, with the root as the empty string."""
    joined = posixpath.normpath("/".join(part for part in parts if part))
    return "" if joined == "." else joined


def folders_above(path: str) -> Iterator[str]:
    """The folders that hold a path, nearest first, ending with the root."""
    while path:
        path = folder_of(path)
        yield path


def is_inside(path: str, folder: str) -> bool:
    """Whether a path is the folder or lies below it."""
    return not folder or f"{path}/".startswith(f"{folder}/")


def matches(pattern: str, path: str) -> bool:
    """Match a manifest's glob of `*`, `?` and `**`. Unlike a regular expression, this can't blow up."""
    names = path.split("/")
    reached = {0}
    for part in pattern.replace("[", "[[]").split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], part)}
        if not reached:
            return False
    return len(names) in reached


def nearest(importer: str, candidates: list[str]) -> str | None:
    """Choose the candidate that shares most folders with the importer, then the shallowest, unless tied."""
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    prefixes = [f"{folder}/".lstrip("/") for folder in folders_above(importer)]
    closest = next(
        filter(None, ([p for p in candidates if p.startswith(prefix)] for prefix in prefixes)), candidates
    )
    least = min(path.count("/") for path in closest)
    shallowest = [path for path in closest if path.count("/") == least]
    return shallowest[0] if len(shallowest) == 1 else None


class Namespaces:
    """Groups files by the package or namespace that they declare, for languages that import those."""

    def __init__(self, tree: RepositoryFiles, suffixes: tuple[str, ...], separator: str) -> None:
        self._tree = tree
        self._separator = separator
        files = defaultdict(list)
        self._by_stem: dict[tuple[str, str], list[str]] = {}
        for path, package in sorted(tree.packages.items()):
            if path.endswith(suffixes):
                files[package].append(path)
                stem = path.rpartition("/")[2].partition(".")[0]
                self._by_stem.setdefault((package, stem), []).append(path)
        self._files = {package: tuple(paths) for package, paths in files.items()}

    def files(self, namespace: str) -> tuple[str, ...]:
        self._tree.depend_on("package", namespace)
        return self._files.get(namespace, ())

    def split(self, full_name: str) -> tuple[str, list[str]]:
        """The longest declared namespace that a name is inside, and the rest of the name."""
        parts = full_name.split(self._separator)
        for length in range(len(parts) - 1, 0, -1):
            if self.files(namespace := self._separator.join(parts[:length])):
                return namespace, parts[length:]
        return "", parts

    def named_after(self, namespace: str, name: str, importer: str) -> tuple[str, ...]:
        """Return the file that is named after a type. If there are copies, take the importer's nearest."""
        paths = self.files(namespace) and self._by_stem.get((namespace, name))
        return (nearest(importer, paths) or paths[0],) if paths else ()
