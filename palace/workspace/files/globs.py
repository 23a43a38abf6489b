"""Matching paths against globs, from Palace's settings or from a `.gitignore`. wcmatch is the engine."""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache

from palace.errors import PalaceError

# Braces multiply, so a short pattern could otherwise expand without end.
MAX_EXPANSIONS = 1024

_BRACKETS = r"\[[!^]?[^\]/]+\]"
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
        """Return the first pattern that covers this root-relative path, or None if none does."""
        path += "/"
        if self._any is None or not self._any.match(path):
            return None
        found = None
        for pattern, regex in self._rules:
            if regex.match(path):
                found = None if pattern.startswith("!") else found or pattern
        return found


def gitignore_regex(pattern: str) -> re.Pattern[str]:
    """Compile a `.gitignore` pattern, without its `!`, to match an entry's own path and not its contents."""
    glob = _from_root(pattern.rstrip("/"))
    return re.compile(_translate([f"{glob}/*" if glob.endswith("**") else glob]))


@lru_cache(maxsize=1024)
def _compile(pattern: str) -> re.Pattern[str]:
    """Compile a pattern from the settings, to match a path to which a slash was added."""
    import bracex

    try:
        choices = bracex.expand(pattern.strip().replace("\\", "/"), limit=MAX_EXPANSIONS)
        globs = [glob for choice in choices if choice for glob in _bracket_readings(_with_contents(choice))]
        return re.compile(_translate(globs), _FLAGS)
    except bracex.ExpansionLimitException as error:
        raise PalaceError(
            f"The glob {pattern!r} has over {MAX_EXPANSIONS} alternatives. Use wildcards."
        ) from error
    except re.error as error:
        raise PalaceError(f"The glob {pattern!r} is not valid: {error.msg}.") from error


def _from_root(pattern: str) -> str:
    """Apply git's rule that a pattern with no slash, other than a last one, matches at any depth."""
    segments = [segment for segment in pattern.split("/") if segment not in ("", ".")]
    return "/".join(segments if "/" in pattern.rstrip("/") else ["**", *segments])


def _with_contents(pattern: str) -> str:
    """Extend a pattern to everything under what it matches. `build/` and `build/**` need a folder."""
    glob = _from_root(pattern)
    needs_folder = not glob or pattern.endswith("/") or glob.rpartition("/")[2] == "**"
    return f"{glob}/*/**".lstrip("/") if needs_folder else f"{glob}/**"


def _bracket_readings(glob: str) -> list[str]:
    """Web frameworks name folders `[id]`, so brackets are a set of characters or stand for themselves."""
    import bracex

    def both(brackets: re.Match[str]) -> str:
        literal = brackets[0].replace("[", r"\[").replace("]", r"\]")
        return f"{{{brackets[0]},{literal}}}"

    escaped = re.sub(r"[{},]", r"\\\g<0>", glob)
    readings: list[str] = bracex.expand(re.sub(_BRACKETS, both, escaped), True, MAX_EXPANSIONS)
    return readings


def _translate(globs: list[str]) -> str:
    from wcmatch import glob

    regexes, _ = glob.translate(globs, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX, limit=0)
    return "|".join(regexes) or "(?!)"
