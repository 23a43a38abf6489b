"""What a signal is, and the list of them."""

from collections.abc import Callable
from dataclasses import dataclass

from palace.retrieval.evidence import Evidence
from palace.retrieval.text_scores import Scores

Measure = Callable[[Evidence], Scores]


@dataclass(frozen=True)
class Signal:
    name: str
    measure: Measure
    reason: str
    """For `why`. Signals with none only adjust the order."""
    scaled: bool
    """Whether values are divided by the best source file's."""
    fitted: bool
    """Weights that no benchmark case can teach are set by hand, and fitting leaves them alone."""


SIGNALS: list[Signal] = []


def signal(reason: str = "", *, scaled: bool = True, fitted: bool = True) -> Callable[[Measure], Measure]:
    def register(measure: Measure) -> Measure:
        SIGNALS.append(Signal(measure.__name__, measure, reason, scaled, fitted))
        return measure

    return register
