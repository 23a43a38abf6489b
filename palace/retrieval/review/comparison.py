"""Two versions of one file, and the runs of lines in which they differ."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from palace.index.snapshot import FileEntry, Index
from palace.workspace.secrets.masking import mask_spans, secret_spans
from palace_scanners.facts import Symbol
from palace_scanners.languages import language_of
from palace_scanners.scanner import scan_text, searchable_chunks
from palace_scanners.time_limit import ParseTimeoutError, time_limit

MAX_COMPARED_LINES = 600
"""Matching repeated lines can take cubic time, so a longer stretch of them counts as changed throughout."""
MAX_STATEMENT_LINES = 60


class Difference(NamedTuple):
    """Old lines, and the new lines that stand in their place. Both count from 0, and one may be empty."""

    old: range
    new: range


class Version:
    """A file at one end of a change. Only `masked_lines` may reach an answer."""

    def __init__(self, path: str, text: str, declared: str = "") -> None:
        self.path, self.text, self._declared = path, text, declared
        self.language = language_of(path, declared=declared)
        self.lines = _lines(text)

    @cached_property
    def _secret_spans(self) -> list[tuple[int, int]]:
        return secret_spans(self.text, self.path)

    @cached_property
    def secrets(self) -> set[str]:
        return {self.text[start:end] for start, end in self._secret_spans}

    @cached_property
    def masked_lines(self) -> list[str]:
        return _lines(mask_spans(self.text, self._secret_spans))

    @cached_property
    def parsed_symbols(self) -> list[Symbol] | None:
        """None if the parser ran out of time."""
        try:
            with time_limit():
                return scan_text(self.path, self.text, self._declared)[1].symbols if self.text else []
        except ParseTimeoutError:
            return None

    @property
    def symbols(self) -> list[Symbol]:
        return self.parsed_symbols or []

    @cached_property
    def compared_lines(self) -> list[str]:
        """The lines without their endings, which git may convert, and without a notebook's outputs."""
        lines = searchable_chunks(self.language, self.text, self.symbols)[0] if self.text else []
        return [line.removesuffix("\r") for line in lines[: len(self.lines)]]

    def is_ignored(self, positions: range) -> bool:
        return not any(self.compared_lines[n].strip() for n in positions)

    def statement(self, line: int) -> range:
        """The positions from a line, which counts from 1, to the one that closes the brackets it opens."""
        depth = 0
        for position, text in enumerate(self.lines[line - 1 : line - 1 + MAX_STATEMENT_LINES], line - 1):
            depth += text.count("(") - text.count(")")
            if depth <= 0:
                return range(line - 1, position + 1)
        return range(line - 1, line)


def indexed_version(index: Index, file: FileEntry) -> Version:
    """It starts from unmasked text, so that a changed secret is a difference and is masked in old lines."""
    return Version(file.path, index.unmasked_text(file), index.workspace.declared_language(file.path))


class Comparison:
    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new

    @cached_property
    def differences(self) -> list[Difference]:
        return list(_differences(self.old.compared_lines, self.new.compared_lines))

    def touches(self, line: int) -> bool:
        """Whether the change edited a new line, or the arguments of a call that starts on it."""
        statement = self.new.statement(line)
        return any(new.start < statement.stop and statement.start < new.stop for _, new in self.differences)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _differences(old: list[str], new: list[str]) -> Iterator[Difference]:
    """Lines that occur once in each version are matched first, and then the stretches between them."""
    old_counts, new_counts = Counter(old), Counter(new)
    old_unique, new_unique = (
        [n for n, line in enumerate(lines) if old_counts[line] == 1 == new_counts[line]]
        for lines in (old, new)
    )
    matcher = SequenceMatcher(None, [old[n] for n in old_unique], [new[n] for n in new_unique])
    anchors = [
        (old_unique[a + n], new_unique[b + n])
        for a, b, size in matcher.get_matching_blocks()
        for n in range(size)
    ]
    old_start = new_start = 0
    for old_end, new_end in [*anchors, (len(old), len(new))]:
        yield from _between(old, new, range(old_start, old_end), range(new_start, new_end))
        old_start, new_start = old_end + 1, new_end + 1


def _between(old: list[str], new: list[str], before: range, after: range) -> Iterator[Difference]:
    while before and after and old[before[0]] == new[after[0]]:
        before, after = before[1:], after[1:]
    while before and after and old[before[-1]] == new[after[-1]]:
        before, after = before[:-1], after[:-1]
    if max(len(before), len(after)) > MAX_COMPARED_LINES:
        yield Difference(before, after)
    elif before or after:
        matcher = SequenceMatcher(None, [old[n] for n in before], [new[n] for n in after])
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            if tag != "equal":
                yield Difference(before[old_start:old_end], after[new_start:new_end])
