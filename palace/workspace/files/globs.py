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
        self._rules = [(pattern, _required_text(pattern.removeprefix("!"))) for pattern in self.patterns]
        # wcmatch is slow to load, so a pattern is compiled only once a path has the text that it requires.
        self._any = re.compile("|".join(re.escape(text) for _, text in self._rules), _FLAGS)
        for pattern, text in self._rules:
            if not text:  # only these can be malformed, which is reported now
                _compile(pattern.removeprefix("!"))

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def match(self, path: str) -> str | None:
        """Return the first pattern that covers this root-relative path, or None if none does."""
        path += "/"
        if not self._any.search(path):
            return None
        found = None
        for pattern, text in self._rules:
            if (_FLAGS or text in path) and _compile(pattern.removeprefix("!")).match(path):
                found = None if pattern.startswith("!") else found or pattern
        return found


def gitignore_regex(pattern: str) -> re.Pattern[str]:
    """Compile a `.gitignore` pattern, without its `!`, to match an entry's own path and not its contents."""
    glob = _from_root(pattern.rstrip("/"))
    return re.compile(_translate([f"{glob}/*" if glob.endswith("**") else glob]))


def _required_text(pattern: str) -> str:
    """Return text that every matching path contains, or "" for a pattern with braces or brackets."""
    if "{" in pattern or "[" in pattern:
        return ""
    return max(("", *(run for run in re.split(r"[*?/\\]", pattern.strip()) if run != ".")), key=len)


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
