"""Regular expressions that callers give, with limits on their size and on the time that they may take."""

import math
import re
import time

import regex

from palace.errors import PalaceError

MAX_CHARACTERS = 1000
MAX_REPEATS = 10_000


class Pattern:
    """A compiled pattern with one allowance of time for all of its searches."""

    def __init__(self, text: str, seconds: float, flags: int) -> None:
        if len(text) > MAX_CHARACTERS or _unrolled(text) > MAX_REPEATS:
            raise PalaceError("The pattern is too long, or its counted repeats are too large. Simplify it.")
        try:
            self._compiled = regex.compile(text, flags)
        except (regex.error, ValueError, KeyError, RecursionError) as error:
            raise PalaceError(
                f"The pattern is not a regular expression: {error}. Escape or correct it."
            ) from error
        self._allowed = self._left = seconds

    def find(self, text: str, start: int = 0) -> int:
        """Return where the first match at or after a position begins, or -1."""
        started = time.process_time()
        try:
            found = self._compiled.search(text, start, timeout=max(self._left, 0.001))
        except (TimeoutError, MemoryError):
            raise PalaceError(
                f"The pattern took over {self._allowed:g} seconds. Simplify it, or add a filter."
            ) from None
        self._left -= time.process_time() - started
        return found.start() if found else -1


def _unrolled(pattern: str) -> int:
    """Estimate a pattern's size once repeats such as `{100}` are expanded.

    That happens when the pattern is compiled, which the time limit doesn't cover. Repeats of groups can nest,
    so they multiply.
    """
    single, nested = [1], [1]
    for atom, count in re.findall(r"([\w.\]]?)\{\s*(\d+)", pattern):
        (single if atom else nested).append(max(1, int(count)))
    return sum(single) * math.prod(nested)
