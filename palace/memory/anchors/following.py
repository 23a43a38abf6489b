"""Where code went when it is no longer at its path under its name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from palace.memory.anchors.anchor import Anchor, Twin, name_of
from palace.memory.anchors.files import Files
from palace.memory.anchors.similarity import Similarity

if TYPE_CHECKING:
    from palace_scanners.fingerprints import Unit

# How alike edited code must be. The more of its address it has kept, the less of its text it needs.
SAME_SYMBOL = 0.3
SAME_NAME = 0.5
SAME_FILE = 0.6
ANYWHERE = 0.7
TWIN_MARGIN = 0.2
"""Twins are recorded from this far below those limits, since they get edited too."""
MAX_TWINS = 24
_NEVER = 2.0


class Candidate(NamedTuple):
    unit: Unit
    is_same: bool
    score: float


class Search:
    """For one anchor."""

    def __init__(self, anchor: Anchor, files: Files, finder: Finder) -> None:
        self._anchor = anchor
        self._files = files
        self._finder = finder
        self._similarity = Similarity(anchor)

    def twins(self) -> list[Twin]:
        """Whatever could be mistaken for the code if it were deleted now, the most alike first."""
        found = self._candidates([self._anchor.path, *self._other_paths()], TWIN_MARGIN)
        return [
            Twin(c.unit.file.path, c.unit.qualified, c.unit.hash, round(c.score, 2))
            for c in self._best_first(list(found))
        ]

    def successor(self) -> Candidate | None:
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
            # Hashing is the dear part. Comments can make the same code read differently, but not wholly.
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
        """Common code is followed only while it keeps its file or its name."""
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
        """Less the twins, whether those have stayed or have moved too."""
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
        unit = candidate.unit
        if twin.hash != self._anchor.hash and (unit.hash == twin.hash or candidate.is_same):
            return unit.hash == twin.hash
        if twin.hash != self._anchor.hash and candidate.score > (1 + twin.score) / 2:
            return False  # nearer to the anchored text than to the twin's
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
    """How many names two paths have in common before they differ."""
    step = -1 if from_end else 1
    pairs = list(zip(path.split("/")[::step], other.split("/")[::step], strict=False))
    return next((count for count, (one, two) in enumerate(pairs) if one != two), len(pairs))


class MissingCode(NamedTuple):
    path: str
    """Where the code was."""
    symbol: str
    """Empty for a whole file."""
    words: tuple[str, ...]


class Finder(Protocol):
    def find(self, wanted: MissingCode, text_of: Callable[[str], str]) -> list[str]:
        """The few other paths that may hold the code. `text_of` is empty for a file that may not be read."""

    def forget(self) -> None:
        """The tree may have changed."""
