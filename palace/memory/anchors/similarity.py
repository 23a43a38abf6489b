"""Measures how similar a piece of code is to an anchor's, by the words and word pairs
(shingles) they share.
"""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from palace.memory.anchors.anchor import Anchor
from palace.memory.anchors.clues import code_words, key_of
from palace.memory.anchors.snapshots import text_hash
from palace_outputs.blocks import MASK
from palace_scanners.facts import CALLABLE_KINDS

if TYPE_CHECKING:
    from palace_scanners.fingerprints import Fingerprints, Unit

SAMPLE_SIZE = 96
SEARCH_WORDS = 24
DISTINCTIVE_SHINGLES = 12
"""Code with fewer shingles, such as `return self.name`, often resembles other code by chance."""


def shingles(text: str, symbol: str) -> set[int]:
    """Hashes of the code's words and word pairs, leaving out its own name and its line comments."""
    own = symbol.split(".")
    words = [word for word in code_words(text) if word not in own]
    return set(map(key_of, {*words, *map(" ".join, pairwise(words))}))


def sample_of(text: str, symbol: str) -> tuple[int, ...]:
    return tuple(sorted(shingles(text, symbol))[:SAMPLE_SIZE])


def is_read_differently(anchor: Anchor, file: Fingerprints) -> bool:
    """Whether the file holds the anchored code unchanged, but was read as another language at the time."""
    return anchor.scheme != file.scheme and file.had_hash(anchor.symbol, anchor.hash)


class Similarity:
    def __init__(self, anchor: Anchor) -> None:
        self._anchor = anchor

    @cached_property
    def _shingles(self) -> set[int]:
        return set(self._anchor.sample) or shingles(self._anchor.snapshot, self._anchor.symbol)

    @property
    def is_distinctive(self) -> bool:
        return len(self._shingles) >= DISTINCTIVE_SHINGLES

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words to search other files for. The longest are chosen, because they tend to be rare."""
        words = set(code_words(self._anchor.snapshot.replace(MASK, ""))) - {self._anchor.name}
        return tuple(sorted(words, key=lambda word: (-len(word), word))[:SEARCH_WORDS])

    def is_same_kind(self, unit: Unit) -> bool:
        kinds = {self._anchor.kind, unit.symbol.kind if unit.symbol else ""} - {""}
        return len(kinds) < 2 or kinds <= CALLABLE_KINDS

    def is_same(self, unit: Unit) -> bool:
        """Whether the code is the anchored code unchanged, apart from its name, layout and comments."""
        anchor = self._anchor
        if unit.hash == anchor.hash:
            return True
        if unit.qualified != anchor.symbol and unit.nameless_hash == anchor.nameless_hash:
            return True
        if not unit.symbol and is_read_differently(anchor, unit.file):
            return True
        if anchor.scheme in ("", unit.file.scheme):
            return False
        # The anchor was hashed with another version of the grammar, so its hashes can't be compared directly.
        if text_hash(unit) == anchor.text_hash:
            return True
        rehash = unit.file.fragment_hash
        return not anchor.sample and rehash(anchor.snapshot, anchor.symbol) == rehash(
            unit.text, unit.qualified
        )

    def score(self, unit: Unit) -> float:
        """The share of shingles in common (Dice's coefficient), from 0 to 1."""
        ours, theirs = self._shingles, shingles(unit.text, unit.qualified)
        if len(self._anchor.sample) == SAMPLE_SIZE:
            theirs = {key for key in theirs if key <= self._anchor.sample[-1]}
        return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours else 0.0
