"""What the tracker needs from the index, which memory may not import."""

from collections.abc import Callable
from typing import NamedTuple, Protocol


def shared_parts(path: str, other: str, *, from_end: bool = False) -> int:
    """How many names two paths have in common before they differ."""
    step = -1 if from_end else 1
    pairs = list(zip(path.split("/")[::step], other.split("/")[::step], strict=False))
    return next((count for count, (one, two) in enumerate(pairs) if one != two), len(pairs))


class Wanted(NamedTuple):
    path: str
    """Where the code was."""
    symbol: str
    """Empty for a whole file."""
    words: tuple[str, ...]


class Finder(Protocol):
    def find(self, wanted: Wanted, text_of: Callable[[str], str]) -> list[str]:
        """The few other paths that may hold the code. `text_of` is empty for a file that may not be read."""

    def forget(self) -> None:
        """The tree may have changed."""
