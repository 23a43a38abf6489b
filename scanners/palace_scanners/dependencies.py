"""Records what resolving a file's imports depended on, so that a change resolves only those files again.

Import rules learn about the repository only through `RepositoryFiles`, which reports each look-up to
`depend_on`. A dependency is a string, and `dependencies_met_by` lists those that a given file bears on.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from palace_scanners.imports import ImportRules, RepositoryFiles, folder_of
from palace_scanners.language import Language

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


def dependencies_met_by(path: str, package: str) -> set[str]:
    """Return the look-ups whose answer may change when this file comes or goes."""
    whole = f"/{path}"
    name_start = whole.rindex("/")
    met = {f"path {_without_suffixes(path)}", f"folder {folder_of(path)} .{path.rpartition('.')[2]}"}
    met.update(f"ending {whole[n:]}" for n, letter in enumerate(whole) if letter == "/" or n > name_start)
    return met | {f"package {name}" for name in (package, *package.split())}


def _without_suffixes(path: str) -> str:
    """One import tries many suffixes, which then make a single dependency."""
    dot = path.find(".", path.rfind("/") + 1)
    return path[:dot] if dot >= 0 else path


class RecordingFiles(RepositoryFiles):
    """Not for several threads."""

    def __init__(
        self,
        packages: Mapping[str, str],
        read: Callable[[str], str | None],
        is_repository: Callable[[str], bool],
    ) -> None:
        self._recorded: set[str] = set()
        self.of_families: dict[str, set[str]] = {}
        """The dependencies of building a language family's rules, which all of its files have."""
        super().__init__(packages, read, is_repository)

    @contextmanager
    def recording(self) -> Iterator[set[str]]:
        outer, self._recorded = self._recorded, set()
        try:
            yield self._recorded
        finally:
            self._recorded = outer

    def depend_on(self, kind: str, subject: str) -> None:
        self._recorded.add(f"{kind} {_without_suffixes(subject) if kind == 'path' else subject}")

    def cached(self, function: Callable[[K], V]) -> Callable[[K], V]:
        """Whoever gets a cached result also gets the dependencies that it has."""
        known: dict[K, tuple[V, set[str]]] = {}

        def call(argument: K) -> V:
            if argument not in known:
                with self.recording() as dependencies:
                    known[argument] = function(argument), dependencies
            result, dependencies = known[argument]
            self._recorded |= dependencies
            return result

        return call

    def rules(self, language: Language) -> ImportRules:
        if language.family not in self.of_families:
            with self.recording() as self.of_families[language.family]:
                return super().rules(language)
        return super().rules(language)
