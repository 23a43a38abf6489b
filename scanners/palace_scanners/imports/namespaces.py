"""Files by the package or namespace that they declare, for the languages that import those."""

from collections import defaultdict

from palace_scanners.imports import SourceTree
from palace_scanners.imports.nearest import nearest


class Namespaces:
    def __init__(self, tree: SourceTree, suffixes: tuple[str, ...], separator: str) -> None:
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
        return self._files.get(namespace, ())

    def split(self, full_name: str) -> tuple[str, list[str]]:
        """The longest declared namespace that a name is inside, and the rest of the name."""
        parts = full_name.split(self._separator)
        for length in range(len(parts) - 1, 0, -1):
            if (namespace := self._separator.join(parts[:length])) in self._files:
                return namespace, parts[length:]
        return "", parts

    def named_after(self, namespace: str, name: str, importer: str) -> tuple[str, ...]:
        """The file that is named after a type. Of copies in several modules, the nearest to the importer."""
        paths = self._by_stem.get((namespace, name))
        return (nearest(importer, paths) or paths[0],) if paths else ()
