"""Reviews a range: its hunks, and what it may have forgotten. The pack and the change signal share this."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from palace.index.roles import Role, role_by_name
from palace.index.snapshot import FileEntry, Index
from palace.operations.change_set import ChangeSet
from palace.retrieval.review.changed_names import changed_names
from palace.retrieval.review.companions import companions_of
from palace.retrieval.review.comparison import Comparison, Version, indexed_version
from palace.retrieval.review.hunks import hunks_of
from palace.retrieval.review.remaining_uses import RemainingUses
from palace.retrieval.uses.dependents import MAX_SEARCHED
from palace.retrieval.uses.finder import Usage
from palace.retrieval.uses.lines import enclosing_names, line_text
from palace.workspace.git.revisions import FileChange
from palace_outputs.document import Excerpt
from palace_outputs.documents.code.review import ChangedName, RemainingUse, Review

MAX_FILES = 200
"""More files than any budget holds. The rest are not compared."""
MAX_USES = {"removed": 20, "renamed": 20, "signature": 12, "extended": 3}
"""How many uses to list for each kind of change, from the one likeliest to break them."""
MAX_DOUBTFUL_USES = 5
MAX_MENTIONS = 3
MAX_COMPANIONS = 5


class Reviewer:
    """Compares the start of a range with the working tree, since that is where uses are searched for."""

    def __init__(
        self, index: Index, changes: ChangeSet, keeps: Callable[[FileEntry], bool] | None = None
    ) -> None:
        """`keeps` limits the files that are reviewed. Uses are looked for everywhere."""
        self._index, self._changes, self._keeps = index, changes, keeps
        self._by_path = index.catalog.by_path

    def is_in_scope(self, change: FileChange) -> bool:
        file = self._by_path.get(change.path) or FileEntry(-1, change.path, 0, self._role(change), 0, 0, 0)
        return not self._changes.hidden(change.path) and (self._keeps is None or self._keeps(file))

    @cached_property
    def readable(self) -> list[FileChange]:
        """The changes that have text worth reading, source first."""
        found = (
            change
            for change in self._changes.changes
            if (change.path in self._by_path or change.status == "deleted")
            and self._role(change) != Role.GENERATED
            and self.is_in_scope(change)
        )
        return sorted(found, key=self._role)

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        return {change.path: self._compare(change) for change in self.readable[:MAX_FILES]}

    def hunks(self, *, of_head: bool = False) -> dict[str, list[Excerpt]]:
        """By path, source first. With `of_head` they end at the range's end, whatever is checked out."""
        found, changes = {}, self._changes
        for change in self.readable[:MAX_FILES]:
            path, comparison = change.path, self.comparisons[change.path]
            if of_head and path in changes.unlike_head:
                comparison = Comparison(
                    comparison.old,
                    Version(
                        path,
                        changes.text_at(changes.range.head, path),
                        self._index.workspace.declared_language(path),
                    ),
                )
            if change.status != "deleted" and (hunks := hunks_of(comparison)):
                found[path] = hunks
        return found

    def review(self) -> Review:
        """What the change may have forgotten."""
        names = changed_names(*self.comparisons.values())
        names.sort(
            key=lambda name: (self._is_test(name.comparison.new.path), list(MAX_USES).index(name.change))
        )
        finder, found = RemainingUses(self._index, self._with_out_of_scope(), names), []
        for name in names[:MAX_SEARCHED]:
            if (usage := finder.of(name)) is None:
                continue
            uses = list(islice(self._listed(usage, name.old.name), MAX_USES[name.change]))
            if uses or not self._is_test(name.comparison.new.path):
                total = len(usage.uses) + sum(map(len, usage.text_lines.values()))
                found.append(
                    ChangedName(
                        name=name.old.qualified,
                        path=name.comparison.new.path,
                        change=name.change,
                        new_name=name.new_name,
                        uses=uses,
                        more_uses=total - len(uses),
                        ambiguous_lines=usage.others,
                    )
                )
        found.sort(key=lambda each: (not each.uses, all(use.certainty != "resolved" for use in each.uses)))
        changed = {path for c in self._changes.changes for path in (c.path, c.old_path) if path}
        sources = [change.path for change in self.readable[:MAX_FILES] if not self._is_test(change.path)]
        companions = [c for c in companions_of(self._index, sources, changed) if self._may_name(c.path)]
        return Review(
            changed_names=found,
            unchecked_names=len(names[MAX_SEARCHED:]),
            usually_changed=companions[:MAX_COMPANIONS],
        )

    def _with_out_of_scope(self) -> dict[str, Comparison]:
        """A use counts as updated in any changed file, including one that is not reviewed."""
        indexed = (c for c in self._changes.changes if c.path in self._by_path and self._may_name(c.path))
        others = islice((c for c in indexed if c.path not in self.comparisons), 5 * MAX_FILES)
        return self.comparisons | {change.path: self._compare(change) for change in others}

    def _listed(self, usage: Usage, word: str) -> Iterator[RemainingUse]:
        uses = [use for use in usage.uses if self._may_name(use.file.path)]
        mentions = [
            (self._by_path[path], line)
            for path, lines in usage.text_lines.items()
            for line in sorted(lines)
            if self._may_name(path)
        ]
        places = [use[:2] for use in uses if use.resolved]
        yield from (self._use(file, line, word) for file, line in places)
        places = [use[:2] for use in uses if not use.resolved][:MAX_DOUBTFUL_USES]
        yield from (replace(self._use(file, line, word), certainty="possible") for file, line in places)
        places = mentions[:MAX_MENTIONS]
        yield from (replace(self._use(file, line, word), certainty="text") for file, line in places)

    def _use(self, file: FileEntry, line: int, word: str) -> RemainingUse:
        text = self._index.lines(file)[line - 1]
        return RemainingUse(
            path=file.path,
            line=line,
            symbol=enclosing_names(self._index, file, [line])[line],
            text=line_text(text, text.find(word)),
            certainty="resolved",
        )

    def _compare(self, change: FileChange) -> Comparison:
        old_path, file = change.old_path or change.path, self._by_path.get(change.path)
        old = "" if change.status == "added" else self._changes.text_at(self._changes.range.base, old_path)
        new = indexed_version(self._index, file) if file else Version(change.path, "")
        return Comparison(Version(old_path, old, self._index.workspace.declared_language(old_path)), new)

    def _role(self, change: FileChange) -> Role:
        return Role(file.role) if (file := self._by_path.get(change.path)) else role_by_name(change.path)

    def _is_test(self, path: str) -> bool:
        return (file.role if (file := self._by_path.get(path)) else role_by_name(path)) == Role.TEST

    def _may_name(self, path: str) -> bool:
        """The index honours today's guardrails. Those at the ends of the range hold as well."""
        return not self._changes.hidden(path)
