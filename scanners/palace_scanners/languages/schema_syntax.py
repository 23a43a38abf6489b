"""The form of a schema language's table of patterns, which `formats/declarations.py` reads files by."""

import re
from typing import NamedTuple

FILLER = "\x01"
BRACES, PARENTHESES, BRACKETS = rf"\{{{FILLER}*+\}}", rf"\({FILLER}*+\)", rf"\[{FILLER}*+\]"
TOP = "top"


class Rule(NamedTuple):
    """One form of declaration. The match is the whole of it, and has some of these groups.

    `name` makes a symbol. `owner` qualifies that symbol and the members. `body` holds the members.
    """

    pattern: str
    kind: str = ""
    members: str = ""
    """The key of the rules that apply inside `body`."""


class Syntax(NamedTuple):
    hidden: str
    """Matches a `comment` or a `string`, as a group of that name. Any other match is left as it is."""
    rules: dict[str, tuple[Rule, ...]]
    """By context, starting with `TOP`. Of rules that match at one place, the first wins."""
    flags: re.RegexFlag = re.NOFLAG
