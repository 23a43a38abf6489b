"""Files that hold the names that the caller guessed. A name that stands nowhere adds nothing to any file."""

import math
from collections.abc import Callable

from palace.index.snapshot import FileEntry
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature
from palace.retrieval.search.guesses import Guess

HOLDS = "has {guesses}"


def _summed(candidates: Candidates, value: Callable[[Guess, float, FileEntry], float]) -> Scores:
    """For each file, the sum of a value over the guesses that it holds. The value is given their rarity."""
    guesses = candidates.rarities.items()
    return {
        file.id: sum(value(guess, rarity, file) for guess, rarity in guesses if guess.lines_in(file))
        for file in candidates.files
    }


@feature(HOLDS, scaled=False)
def share_of_guesses(candidates: Candidates) -> Scores:
    return _summed(candidates, lambda *_: 1 / len(candidates.rarities))


@feature(HOLDS, scaled=False)
def rare_phrases(candidates: Candidates) -> Scores:
    return _summed(candidates, lambda guess, rarity, _: rarity * guess.is_phrase)


@feature(HOLDS)
def repeated_guesses(candidates: Candidates) -> Scores:
    return _summed(candidates, lambda guess, rarity, file: rarity * math.log1p(len(guess.lines_in(file))))


@feature(HOLDS, scaled=False)
def first_guess(candidates: Candidates) -> Scores:
    """Callers give their best guess first."""
    return _summed(candidates, lambda guess, rarity, _: rarity**0.5 * (guess is candidates.lookup.guesses[0]))


@feature(HOLDS)
def guesses_together(candidates: Candidates) -> Scores:
    """One chunk holds several of them."""
    rarities = candidates.rarities
    by_chunk = ((file.id, candidates.guesses_by_chunk(file).values()) for file in candidates.files)
    return {
        file_id: max((sum(rarities[guess] ** 0.5 for guess in held) for held in chunks), default=0.0)
        for file_id, chunks in by_chunk
    }


@feature("path matches", scaled=False)
def guess_in_path(candidates: Candidates) -> Scores:
    guesses = candidates.lookup.guesses
    return {
        file.id: sum(len(guess.in_paths) ** -0.25 for guess in guesses if file.id in guess.in_paths)
        for file in candidates.files
    }


@feature("defines {name}", scaled=False, fitted=False)
def is_the_guess(candidates: Candidates) -> Scores:
    """Only one guess is found, it is a distinctive name, and one file defines it."""
    match list(candidates.rarities):
        case [guess] if guess.is_distinctive and len(guess.definers) == 1:
            return dict.fromkeys(guess.definers, 1.0)
    return {}
