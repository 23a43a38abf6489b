"""The names that a caller guessed, each looked up as a symbol, as exact text and by its parts."""

import functools
import re
from collections.abc import Iterable

from palace.index.postings import Field
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import canonical
from palace.retrieval.search.bm25 import TextScorer
from palace_scanners.terms import identifier_parts, split_words, terms_of, word_terms

MAX_LINES = 60
"""A name's further lines in one file tell nothing more."""
MAX_READ = 40
"""How many files are read to show that a name stands nowhere. With more to read, that is not claimed."""


class Guess:
    """One name. It matches in any letter case and inside a longer word, as it would with `grep -i`."""

    def __init__(self, index: Index, scorer: TextScorer, name: str) -> None:
        self.name = name
        self._index, self._scorer = index, scorer
        self._needle = name.lower().partition("\n")[0].removesuffix("()") or name
        self._words = split_words(name.encode())
        self._lines: dict[int, list[int]] = {}
        self.is_phrase = len(self._words) != 1
        dotted = canonical(name).rstrip("(").split()
        self.symbol = dotted[-1].strip(".") if len(dotted) in (1, 2) else ""
        """The name as a symbol's: `Cart.total` for `Cart::total`, and `total` for `def total`."""

    @functools.cached_property
    def is_distinctive(self) -> bool:
        """Whether it has several words, and so is unlikely to stand in a repository by chance."""
        return len(identifier_parts(self.name)) > 1

    @functools.cached_property
    def holders(self) -> set[int]:
        """The files that hold each of its words whole."""
        return self._holding(Field.BODY, [term for word in self._words for term in word_terms(word)[-1:]])

    @functools.cached_property
    def in_paths(self) -> set[int]:
        return self._holding(Field.PATH, self._parts)

    @functools.cached_property
    def in_symbols(self) -> set[int]:
        """The files whose symbols' names have all its parts."""
        return self._holding(Field.NAMES, self._parts)

    @functools.cached_property
    def definers(self) -> set[int]:
        key = ".".join(self.symbol.lower().split(".")[-2:])
        return set(self._scorer.postings(Field.DEFINES, key)) if key else set()

    def lines_in(self, file: FileEntry) -> list[int]:
        """The lines that hold it as text, or that define it as a symbol."""
        if file.id not in self._lines:
            self._lines[file.id] = self._find(file) if self._may_be_in(file) else []
        return self._lines[file.id]

    def is_missing(self) -> bool:
        """Whether it is known to stand in no indexed file, symbol or path."""
        catalog = self._index.catalog
        if self.definers or any(self._lines.values()) or not self._parts:
            return False
        likely = self.holders or self._holders_of_parts
        if len(likely) > MAX_READ and (self.is_phrase or self.holders):
            return False
        return not (
            any(self._find(catalog.by_id[file_id]) for file_id in sorted(likely)[:MAX_READ])
            or any(self._needle in path.lower() for path in catalog.by_path)
            or self._index.files_naming(self._needle)
        )

    @functools.cached_property
    def _parts(self) -> list[str]:
        return terms_of(" ".join(identifier_parts(self.name)) if self.name.isascii() else self.name)

    @functools.cached_property
    def _holders_of_parts(self) -> set[int]:
        """Where it could stand inside longer words. A phrase may also stop in the middle of its last word."""
        last = self._words[-1].decode(errors="replace") if self._words else ""
        if not self.is_phrase or len(identifier_parts(last)) > 1:
            return self._holding(Field.BODY, self._parts)
        leading = self._parts[: len(self._parts) - len(terms_of(last))]
        return self._holding(Field.BODY, leading) if leading else set(self._index.catalog.by_id)

    def _may_be_in(self, file: FileEntry) -> bool:
        return not self._parts or file.id in self.holders or file.id in self._holders_of_parts

    def _find(self, file: FileEntry) -> list[int]:
        text, found = self._scorer.lower_text(file), []
        line, position = 1, 0
        for match in re.finditer(f"{re.escape(self._needle)}.*", text):
            line, position = line + text.count("\n", position, match.start()), match.start()
            found.append(line)
            if len(found) == MAX_LINES:
                break
        if "." in self.symbol and file.id in self.definers:
            ending = ".".join(self.symbol.lower().split(".")[-2:])
            found += [s.line for s in self._index.symbols(file) if s.qualified.lower().endswith(ending)]
        return sorted(set(found))

    def _holding(self, field: Field, terms: Iterable[str]) -> set[int]:
        postings = sorted((self._scorer.postings(field, term) for term in terms), key=len)
        return set(postings[0]).intersection(*postings[1:]) if postings else set()
