"""What a feature is, and the list of them."""

from collections.abc import Callable
from dataclasses import dataclass

from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates

Measure = Callable[[Candidates], Scores]


@dataclass(frozen=True)
class Feature:
    name: str
    measure: Measure
    reason: str
    """For `why`. Features with none only adjust the order."""
    scaled: bool
    """Whether values are divided by the best source file's."""
    fitted: bool
    """Weights that no benchmark case can teach are set by hand, and fitting leaves them alone."""


FILE_FEATURES: list[Feature] = []


def feature(reason: str = "", *, scaled: bool = True, fitted: bool = True) -> Callable[[Measure], Measure]:
    def register(measure: Measure) -> Measure:
        FILE_FEATURES.append(Feature(measure.__name__, measure, reason, scaled, fitted))
        return measure

    return register
