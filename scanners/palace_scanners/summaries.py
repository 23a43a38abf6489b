"""One-line summaries of comments, docstrings and prose."""

import re
import textwrap
from collections.abc import Iterable

MAX_SUMMARY = 200

_COMMENT_MARKS = re.compile(
    r"^\s*(?:/\*+!?|\*+/|\*(?!\*)|//[/!]?|#+|--+(?:\[=*\[)?|=begin|=end)|\*+/\s*$|</?summary>"
)
_STRING_QUOTES = re.compile(r"""^[a-zA-Z]{0,2}(?:"{3}|'{3}|["'])|(?:"{3}|'{3}|["'])$""")
_HAS_WORD = re.compile(r"\w")
_TAG_LINE = re.compile(r"(?:[@:]\w|\.\. |>>>)")


def first_paragraph(lines: Iterable[str]) -> str:
    kept: list[str] = []
    for line in map(str.strip, lines):
        if _HAS_WORD.search(line) and not _TAG_LINE.match(line):
            kept.append(line)
        elif kept:
            break
    return shorten(" ".join(kept), MAX_SUMMARY)


def comment_summary(comment: str) -> str:
    return first_paragraph(_COMMENT_MARKS.sub("", line) for line in comment.split("\n", 20)[:20])


def docstring_summary(literal: str) -> str:
    return first_paragraph(_STRING_QUOTES.sub("", literal[:2000]).split("\n"))


def shorten(text: str, limit: int) -> str:
    """Cut text between words. A credential cut in half would no longer match the patterns that mask it."""
    if len(text) <= limit:
        return text
    cut = textwrap.shorten(text[: limit * 2], limit, placeholder="…", break_on_hyphens=False)
    return cut if len(cut) > 1 or text.isascii() else text[: limit - 1] + "…"
