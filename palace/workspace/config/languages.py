"""Matches paths against the `languages` setting."""

import functools

from palace.workspace.files.globs import Globs

LanguageRules = tuple[tuple[str, str], ...]
"""Each glob with the name of its language, in the order of the setting."""


def declared_language(rules: LanguageRules, path: str) -> str:
    """Return the language of the last glob that matches, or "" if none does."""
    return next((name for globs, name in _compiled(rules) if globs.match(path)), "") if rules else ""


@functools.lru_cache(maxsize=8)
def _compiled(rules: LanguageRules) -> list[tuple[Globs, str]]:
    return [(Globs([glob]), name) for glob, name in reversed(rules)]
