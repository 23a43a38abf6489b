"""How much each feature counts. `tests/benchmarks/quality.py` writes `weights.json`."""

import functools
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

import msgspec

from palace.retrieval.query import Query

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
Group = Literal[
    "candidates", "files", "related_files", "leading_chunks", "chunks", "first_is_right", "absent"
]
Weights = dict[str, dict[str, tuple[float, float, float]]]
"""By group and feature: the weight for a short question, for a long report, and for a line with names."""


@functools.cache
def committed_weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)


def mix_of(length: float, has_names: bool) -> tuple[float, float, float]:
    """How much each of a feature's three weights counts for a query."""
    return (0.0, length / 3, 1 - length / 3) if has_names else (1 - length, length, 0.0)


def weights_for(group: Group, query: Query) -> dict[str, float]:
    short, long, named = mix_of(query.length, bool(query.names))
    return {name: short * w[0] + long * w[1] + named * w[2] for name, w in committed_weights()[group].items()}


def probability(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    """The logistic function of a weighted sum."""
    return (1 + math.tanh(sum(weights[name] * value for name, value in values.items()) / 2)) / 2


def softmax(scores: Iterable[float]) -> list[float]:
    """Turn scores, which are log odds, into probabilities that add up to 1."""
    listed = list(scores)
    best = max(listed, default=0.0)
    odds = [math.exp(score - best) for score in listed]
    total = sum(odds)
    return [each / total for each in odds]
