"""How much each feature counts. `tests/benchmarks/quality.py` writes `weights.json`."""

import functools
from pathlib import Path
from typing import Literal

import msgspec

from palace.retrieval.query import Query

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
Weights = dict[str, dict[str, tuple[float, float]]]


@functools.cache
def committed_weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)


def weights_for(
    group: Literal["candidates", "leading_chunks", "files", "chunks"], query: Query
) -> dict[str, float]:
    """Each weight slides from its value for a short question to its value for a long report."""
    pairs = committed_weights()[group].items()
    return {name: short + (long - short) * query.length for name, (short, long) in pairs}
