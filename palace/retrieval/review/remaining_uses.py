"""The uses of a changed name that the change left as they were."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from palace.index.roles import Role, role_by_name
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition, definitions_in, definitions_named
from palace.retrieval.graph.calls import Graph
from palace.retrieval.graph.impact import orphaned_importers
from palace.retrieval.review.changed_names import ChangedName
from palace.retrieval.review.comparison import Comparison
from palace.retrieval.search.excerpts import is_comment
from palace.retrieval.uses.finder import Usage, Use, find_uses, uses_of_target
from palace.retrieval.uses.target import NO_POSITION, Target
from palace_scanners.facts import NO_SYMBOL, TYPE_KINDS
from palace_scanners.terms import identifier_parts

_OVERRIDING = ("overrides", "implements")
_RECORD_OF_THE_PAST = re.compile(r"change|history|news|release|upgrad|migrat", re.IGNORECASE)


class RemainingUses:
    def __init__(self, index: Index, comparisons: Mapping[str, Comparison], names: list[ChangedName]) -> None:
        """`comparisons` are by path, and end at the text that the index holds."""
        self._index, self._graph, self._comparisons = index, Graph(index), comparisons
        self._changed = Counter(name.old.name for name in names)

    def of(self, name: ChangedName) -> Usage | None:
        """None if the name turns out not to be gone, or has no users to look for."""
        usage = self._of_removed(name) if name.change in ("removed", "renamed") else self._of_signature(name)
        if usage:
            usage.uses.sort(key=lambda use: (not use.resolved, use.file.role, use.file.path, use.line))
        return usage

    def _of_signature(self, name: ChangedName) -> Usage | None:
        if not (definition := self._definition(name, name.old.qualified)):
            return None
        uses = find_uses(self._index, self._graph, definition).uses
        if _is_constructor(name) and (owner := self._owner(name)):
            # Every class has a constructor of this name, so only a resolved use of the name means this one.
            uses = [use for use in uses if use.resolved and use.kind == "call"]
            uses += [use for use in find_uses(self._index, self._graph, owner).uses if use.kind == "call"]
        once = {use[:2]: use for use in uses}.values()
        untouched = [use for use in once if use.kind != "import" and not self._is_touched(use)]
        return self._likely(name, untouched, self._near(definition.file))

    def _of_removed(self, name: ChangedName) -> Usage | None:
        """No definition is left, so the search starts from the word and drops what means something else.

        A use is a fault even on a line that the change edited.
        """
        index, word, path = self._index, name.old.name, name.comparison.new.path
        file = index.catalog.by_path.get(path)
        imported = index.import_statements(file) if file else []
        if _is_constructor(name) or any(word == (each.alias or each.name) for each in imported):
            return None
        orphans = [] if file else orphaned_importers(index, [path])
        file = file or FileEntry(-1, path, 0, role_by_name(path), 0, 0, 0)
        near = self._near(file).union(orphans)
        symbol = replace(name.old, first_line=0, line=0, end_line=0, parent=NO_SYMBOL)
        target = Target(Definition(file, NO_POSITION, symbol), self._owner(name), frozenset())
        usage, is_shared = uses_of_target(index, self._graph, target), self._has_namesake(name)
        # A use that resolves has found something that still exists, such as an attribute of that name.
        uses = [use for use in usage.uses if not use.resolved or use.kind in _OVERRIDING]
        found = self._likely(name, uses, near)
        found.uses = [
            use._replace(resolved=use.file in near and self._is_sure(use, target)) for use in found.uses
        ]
        if not is_shared and len(identifier_parts(word)) > 1:
            found.text_lines = dict(self._mentions(word, usage))
        return found

    def _likely(self, name: ChangedName, uses: list[Use], near: set[FileEntry]) -> Usage:
        """A possible use of a shared name counts only in a file that can see this one and names its owner.

        The rest become `other_lines`.
        """
        owner, is_shared = name.old.qualified.rpartition(".")[0].rpartition(".")[2], self._has_namesake(name)
        usage = Usage()
        for use in uses:
            if use.resolved or not is_shared or (use.file in near and self._names(use.file, owner)):
                usage.uses.append(use)
            else:
                usage.other_lines.setdefault(use.file.path, set()).add(use.line)
        return usage

    def _names(self, file: FileEntry, word: str) -> bool:
        return any(word in line and not is_comment(line) for line in self._index.lines(file))

    def _is_sure(self, use: Use, target: Target) -> bool:
        """Whether the word stands alone or after its module's name. A member may have another owner."""
        path = PurePosixPath(target.definition.file.path)
        modules = "|".join(re.escape(name) for name in (path.stem, path.parent.name) if name)
        written = rf"(?:(?<![\w.>:])|\b(?:{modules})(?:\.|::)){re.escape(target.name)}\b"
        line = self._index.lines(use.file)[use.line - 1]
        return not target.is_member and use.kind != "write" and bool(re.search(written, line))

    def _mentions(self, word: str, usage: Usage) -> Iterator[tuple[str, set[int]]]:
        """Docs, comments and strings that have the word, apart from change logs and the change's own text."""
        for path, numbers in usage.text_lines.items():
            file = self._index.catalog.by_path.get(path)
            if file and not (file.role == Role.DOCS and _RECORD_OF_THE_PAST.search(path)):
                lines, comparison = self._index.lines(file), self._comparisons.get(path)
                exact = (n for n in numbers if word in lines[n - 1])
                yield path, {n for n in exact if not (comparison and comparison.touches(n))}

    def _is_touched(self, use: Use) -> bool:
        comparison = self._comparisons.get(use.file.path)
        return comparison is not None and comparison.touches(use.line)

    def _near(self, file: FileEntry) -> set[FileEntry]:
        """The files that can see a file's names: itself and its importers, or those of its whole package.

        An import of a package leads only to the files that define what is used, and a removed name has none.
        """
        package = {file} if file.id in self._index.catalog.by_id else set()
        if self._index.language_of(file.path).shares_names:
            folder = file.path.rpartition("/")[0]
            package.update(
                f for f in self._index.catalog.by_id.values() if f.path.rpartition("/")[0] == folder
            )
        return package.union(*map(self._index.importers, package))

    def _has_namesake(self, name: ChangedName) -> bool:
        """Whether another definition has the name, in which case an unresolved use far away says little."""
        own = (name.comparison.new.path, name.old.qualified)
        return self._changed[name.old.name] > 1 or any(
            each.symbol.name == name.old.name
            and each.symbol.kind != "section"
            and (each.file.path, each.symbol.qualified) != own
            for each in definitions_named(self._index, name.old.name)
        )

    def _definition(self, name: ChangedName, qualified: str) -> Definition | None:
        file = self._index.catalog.by_path.get(name.comparison.new.path)
        found = definitions_in(self._index, [file] if file else [])
        return next((each for each in found if each.symbol.qualified == qualified), None)

    def _owner(self, name: ChangedName) -> Definition | None:
        owner = self._definition(name, name.old.qualified.rpartition(".")[0])
        return owner if owner and owner.symbol.kind in TYPE_KINDS else None


def _is_constructor(name: ChangedName) -> bool:
    initializers = name.comparison.old.language.resolver.initializers
    return name.old.kind == "constructor" or name.old.name in initializers
