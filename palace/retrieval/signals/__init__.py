"""The ranking signals. Each gives files a value; `weights.json` says how much each counts."""

from palace.retrieval.signals import kinds, names, neighbours, places, text
from palace.retrieval.signals.registry import SIGNALS

__all__ = ["SIGNALS", "kinds", "names", "neighbours", "places", "text"]
