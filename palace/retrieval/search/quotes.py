"""Runs of words that a query shares with the code, as when it quotes an error message."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import TypeVar

from palace_scanners.terms import split_words

RUN_WORDS = 4
FULL_QUOTE = 12
"""So many shared runs leave no doubt."""

K = TypeVar("K", bound=Hashable)


def runs_of(text: str) -> Iterator[tuple[bytes, ...]]:
    words = split_words(text.encode("utf-8", "replace").lower())
    return zip(*(words[start:] for start in range(RUN_WORDS)), strict=False)


def quoted(query_runs: set[tuple[bytes, ...]], texts: Mapping[K, str]) -> dict[K, float]:
    """From 0 to 1 for each text. A run that several of them hold is boilerplate, and counts for less."""
    shared = {key: query_runs.intersection(runs_of(text)) for key, text in texts.items()}
    holders = Counter(run for runs in shared.values() for run in runs)
    return {
        key: min(1.0, math.log1p(math.fsum(1 / holders[run] for run in runs)) / math.log1p(FULL_QUOTE))
        for key, runs in shared.items()
        if runs
    }
