"""go.mod and go.work: which folder a module path means to the code of each module."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator

from palace_scanners.imports import RepositoryFiles, folder_of, folders_above, join, nearest

_TOKEN = re.compile(r'//.*|"[^"]*"|`[^`]*`|=>|[()]|(?:(?!//|=>)[^\s()])+')


class Modules:
    def __init__(self, tree: RepositoryFiles) -> None:
        self._files = {
            path: list(_directives(tree.read(path)))
            for name in ("go.mod", "go.work")
            for path in tree.named(name)
        }
        self._names = {
            folder_of(path): arguments[0]
            for path in tree.named("go.mod")
            for verb, arguments in self._files[path]
            if verb == "module"
        }
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for folder, name in self._names.items():
            self._by_name[name].append(join(folder, "go.mod"))
        self._declared = functools.cache(self._find_declared)

    def folders(self, importer: str, package: str) -> Iterator[str]:
        """Yield the folders that may hold a package, from the longest module path to the shortest."""
        declared = self._declared(folder_of(importer))
        modules = (package, *folders_above(package))
        for module in modules:
            if module in declared:
                yield join(declared[module], package[len(module) + 1 :])
        # A go.work is often left out of git, so the repository's other modules count too.
        for module in modules:
            if module not in declared and (found := nearest(importer, self._by_name.get(module, []))):
                yield join(folder_of(found), package[len(module) + 1 :])

    def _find_declared(self, folder: str) -> dict[str, str]:
        """Map module paths to folders for the code in a folder. Later entries take precedence."""
        above = (folder, *folders_above(folder))
        own = next(([f] for f in above if join(f, "go.mod") in self._files), [])
        work = next(([path] for f in above if (path := join(f, "go.work")) in self._files), [])
        used = [
            join(folder_of(path), arguments[0])
            for path in work
            for verb, arguments in self._files[path]
            if verb == "use"
        ]
        if not set(own) <= set(used):
            work, used = [], []
        members = [*used, *own]
        declared = {}
        for path in (*(join(member, "go.mod") for member in members), *work):
            for verb, arguments in self._files.get(path, ()):
                # A folder is the only replacement that has no version after it.
                if verb == "replace" and arguments[-2:-1] == ["=>"]:
                    declared[arguments[0]] = join(folder_of(path), arguments[-1].replace("\\", "/"))
        return declared | {self._names[member]: member for member in members if member in self._names}


def _directives(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each directive's verb and arguments. The lines of a block share the verb before it."""
    block: list[str] = []
    for line in text.splitlines():
        words = [token.strip('"`') for token in _TOKEN.findall(line) if not token.startswith("//")]
        if words[-1:] in (["("], [")"]):
            block = words[:1] if words[-1] == "(" else []
        elif words and len(words := block + words) > 1:
            yield words[0], words[1:]
