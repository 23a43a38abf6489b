"""Path patterns as people write them in curated files."""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache

from palace.errors import PalaceError

# Braces multiply, so a short pattern could otherwise expand without end.
MAX_EXPANSIONS = 1024

_BRACES = r"\{([^{}]*,[^{}]*)\}"
_PIECE = r"\[[!^]?[^\]/]+\]|."
# Where `Vault/` and `vault/` are one folder, a guardrail on one must cover the other.
_FLAGS = re.IGNORECASE if sys.platform in ("darwin", "win32") else re.NOFLAG


class Globs:
    """Patterns that work like `.gitignore` lines, with `{a,b}` as well.

    A pattern without a slash matches at any depth, a folder covers its contents,
    and a later `!pattern` takes files back.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = tuple(pattern for pattern in patterns if pattern.strip())
        self._rules = [(pattern, _compile(pattern.removeprefix("!"))) for pattern in self.patterns]
        either = "|".join(regex.pattern for _, regex in self._rules)
        self._any = re.compile(either, _FLAGS) if either else None

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def match(self, path: str) -> str | None:
        """The first pattern that covers this root-relative path."""
        path += "/"
        if self._any is None or not self._any.match(path):
            return None
        found = None
        for pattern, regex in self._rules:
            if regex.match(path):
                found = None if pattern.startswith("!") else found or pattern
        return found


@lru_cache(maxsize=1024)
def _compile(pattern: str) -> re.Pattern[str]:
    spelled = pattern.strip().replace("\\", "/")
    try:
        return re.compile("|".join(map(_translate, _expand_braces(spelled))), _FLAGS)
    except re.error as error:
        raise PalaceError(f"The glob {pattern!r} is not valid: {error.msg}.") from error


def _expand_braces(pattern: str) -> list[str]:
    pending, expanded = [pattern], []
    while pending:
        current = pending.pop()
        if braces := re.search(_BRACES, current):
            before, after = current[: braces.start()], current[braces.end() :]
            pending.extend(before + choice + after for choice in braces[1].split(","))
        else:
            expanded.append(current)
        if len(pending) + len(expanded) > MAX_EXPANSIONS:
            raise PalaceError(f"The glob {pattern!r} has over {MAX_EXPANSIONS} alternatives. Use wildcards.")
    return expanded


def _translate(pattern: str) -> str:
    """A regex for the start of a path that ends in a slash. Atomic groups rule out runaway backtracking."""
    if not pattern:
        return "(?!)"
    segments = [segment for segment in pattern.split("/") if segment not in ("", ".")]
    if "/" not in pattern.rstrip("/"):
        segments.insert(0, "**")
    if not segments or segments[-1] == "**" or pattern.endswith("/"):
        segments.append("*")
    runs = [""]
    for segment in segments:
        if segment == "**":
            runs.append("")
        else:
            runs[-1] += _translate_segment(segment)
    return runs[0] + "".join(f"(?>(?:[^/]*+/)*?{run})" for run in runs[1:] if run)


def _translate_segment(segment: str) -> str:
    first, *rest = ["".join(map(_translate_piece, re.findall(_PIECE, run))) for run in segment.split("*")]
    if not rest:
        return f"{first}/"
    return first + "".join(f"(?>[^/]*?{run})" for run in rest[:-1]) + f"[^/]*{rest[-1]}/"


def _translate_piece(piece: str) -> str:
    if piece == "?":
        return "[^/]"
    if len(piece) == 1:
        return re.escape(piece)
    negated = piece[1] in "!^" and len(piece) > 3
    members = re.findall(r"(.)(?:-(.))?", piece[2 if negated else 1 : -1], re.DOTALL)
    ranges = "".join(re.escape(low) + (f"-{re.escape(high)}" if high > low else "") for low, high in members)
    # Web frameworks name folders `[id]`, so brackets also stand for themselves.
    return f"(?>{re.escape(piece)}|[{'^/' if negated else ''}{ranges}])"
