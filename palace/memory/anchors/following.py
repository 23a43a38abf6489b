"""Searches for anchored code that is no longer at its path under its name, having been moved or renamed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from palace.memory.anchors.anchor import Anchor, Twin, name_of
from palace.memory.anchors.files import Files
from palace.memory.anchors.similarity import Similarity

if TYPE_CHECKING:
    from palace_scanners.fingerprints import Unit

# The similarity that edited code needs to count as the anchored code. The bar is lower for a candidate that
# has kept its qualified name, its bare name or its file.
SAME_SYMBOL = 0.3
SAME_NAME = 0.5
SAME_FILE = 0.6
ANYWHERE = 0.7
TWIN_MARGIN = 0.2
"""Code up to this far below those limits is recorded as a twin, since an edit could lift it over them."""
MAX_TWINS = 24
_NEVER = 2.0


class Candidate(NamedTuple):
    unit: Unit
    is_same: bool
    score: float


class Search:
    """Compares one anchor with the code in its own file and in the files that the finder suggests."""

    def __init__(self, anchor: Anchor, files: Files, finder: Finder) -> None:
        self._anchor = anchor
        self._files = files
        self._finder = finder
        self._similarity = Similarity(anchor)

    def twins(self) -> list[Twin]:
        """The code that could be mistaken for the anchored code if that were deleted now, most
        similar first.
        """
        found = self._candidates([self._anchor.path, *self._other_paths()], TWIN_MARGIN)
        return [
            Twin(c.unit.file.path, c.unit.qualified, c.unit.hash, round(c.score, 2))
            for c in self._best_first(list(found))
        ]

    def successor(self) -> Candidate | None:
        """The code that the anchored code most likely became, or None if it is gone."""
        near = self._unclaimed(list(self._candidates([self._anchor.path])))
        if near and near[0].is_same and self._kept_name(near[0].unit):
            return near[0]
        everywhere = self._unclaimed(list(self._candidates([self._anchor.path, *self._other_paths()])))
        return everywhere[0] if everywhere else None

    def _other_paths(self) -> list[str]:
        anchor = self._anchor
        return self._finder.find(
            MissingCode(anchor.path, anchor.symbol, self._similarity.words), self._files.text_of
        )

    def _candidates(self, paths: list[str], margin: float = 0.0) -> Iterator[Candidate]:
        anchor, similarity = self._anchor, self._similarity
        for unit in (unit for path in paths for unit in self._units(path)):
            if (unit.file.path, unit.qualified) == (anchor.path, anchor.symbol):
                continue
            if not similarity.is_same_kind(unit) or not self._is_within_reach(unit):
                continue
            score = similarity.score(unit)
            # Hashing is the slow step, so it is skipped for code that shares almost no words with the
            # anchor's.
            may_be_same = score > 0.1 or not similarity.is_distinctive or self._kept_name(unit)
            is_same = may_be_same and similarity.is_same(unit)
            is_namesake = margin > 0 and anchor.symbol and unit.qualified == anchor.symbol
            if is_same or is_namesake or score >= self._needed_score(unit) - margin:
                yield Candidate(unit, is_same, score)

    def _units(self, path: str) -> list[Unit]:
        file = self._files.get(path)
        if file is None or not file.text or not (parsed := self._files.parsed(file)):
            return []
        return list(parsed.symbols.values()) if self._anchor.symbol else [parsed.whole]

    def _kept_name(self, unit: Unit) -> bool:
        return name_of(unit.file.path, unit.qualified) == self._anchor.name

    def _is_within_reach(self, unit: Unit) -> bool:
        """Short or often repeated code is followed only while it keeps its file or its name."""
        anchor = self._anchor
        if not anchor.symbol:
            return not anchor.crowded or self._kept_name(unit)
        if (self._similarity.is_distinctive and not anchor.crowded) or unit.qualified == anchor.symbol:
            return True
        same_owner = unit.qualified.rpartition(".")[0] == anchor.symbol.rpartition(".")[0]
        return unit.file.path == anchor.path and (same_owner or self._kept_name(unit))

    def _needed_score(self, unit: Unit) -> float:
        anchor, is_here = self._anchor, unit.file.path == self._anchor.path
        if anchor.symbol and (unit.qualified == anchor.symbol or (is_here and self._kept_name(unit))):
            return SAME_SYMBOL
        if not self._similarity.is_distinctive:
            return _NEVER
        if self._kept_name(unit):
            return SAME_NAME
        return SAME_FILE if is_here or not anchor.symbol else ANYWHERE

    def _best_first(self, candidates: list[Candidate]) -> list[Candidate]:
        def rank(candidate: Candidate) -> tuple[bool, float, tuple[int, ...]]:
            unit = candidate.unit
            score = 1.0 if candidate.is_same else candidate.score + 0.3 * self._kept_name(unit)
            return candidate.is_same, score, _closeness(self._anchor, unit)

        return sorted(candidates, key=rank, reverse=True)

    def _unclaimed(self, candidates: list[Candidate]) -> list[Candidate]:
        """The candidates, best first, without those that are the anchor's twins, moved or not."""
        anchor = self._anchor
        places = {(twin.path, twin.symbol) for twin in anchor.twins}
        left = self._best_first([c for c in candidates if (c.unit.file.path, c.unit.qualified) not in places])
        for twin in anchor.twins:
            if left and not any(unit.qualified == twin.symbol for unit in self._units(twin.path)):
                theirs = [c for c in left if self._has_better_claim(twin, c)]
                if theirs:
                    left.remove(
                        max(theirs, key=lambda c: (c.unit.hash == twin.hash, _closeness(twin, c.unit)))
                    )
        return left

    def _has_better_claim(self, twin: Twin, candidate: Candidate) -> bool:
        """Whether the candidate is more likely to be this twin, which has moved, than the anchored code."""
        unit = candidate.unit
        if twin.hash != self._anchor.hash and (unit.hash == twin.hash or candidate.is_same):
            return unit.hash == twin.hash
        if twin.hash != self._anchor.hash and candidate.score > (1 + twin.score) / 2:
            # The candidate is nearer to the anchored text than to the twin's.
            return False
        return _closeness(twin, unit) >= _closeness(self._anchor, unit)


def _closeness(old: Anchor | Twin, unit: Unit) -> tuple[int, ...]:
    path = unit.file.path
    return (
        name_of(old.path, old.symbol) == name_of(path, unit.qualified),
        old.symbol == unit.qualified,
        old.path == path,
        shared_parts(old.path, path, from_end=True),
        shared_parts(old.path, path),
    )


def shared_parts(path: str, other: str, *, from_end: bool = False) -> int:
    """How many parts two paths have in common before they differ."""
    step = -1 if from_end else 1
    pairs = list(zip(path.split("/")[::step], other.split("/")[::step], strict=False))
    return next((count for count, (one, two) in enumerate(pairs) if one != two), len(pairs))


class MissingCode(NamedTuple):
    """What is known of code that has left its place."""

    path: str
    """Where the code was."""
    symbol: str
    """Empty for a whole file."""
    words: tuple[str, ...]


class Finder(Protocol):
    """Suggests files in which to look.

    The project implements it with the index, which memory may not import.
    """

    def find(self, wanted: MissingCode, text_of: Callable[[str], str]) -> list[str]:
        """The few other files that may hold the code. `text_of` gives "" for a file that may not be read."""

    def forget(self) -> None:
        """Drop anything cached, because the working tree may have changed."""
