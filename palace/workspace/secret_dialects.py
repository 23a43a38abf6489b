"""What an unquoted word means in a text: in a program it is a variable, in settings the value itself."""

import re
from typing import Literal

Dialect = Literal["source", "settings", "like code", "plain"]
"""The first two are known from a file's name; the others are guessed from the text."""

# Shell scripts are absent, because their bare words are values.
_SOURCE = (
    r"pyi?|pyx|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|cs|fs|swift|dart|rb|php|lua|pl|exs?|erl"
    r"|[ch](?:pp|xx)?|cc|hh|mm?|zig|hs|ml|jl|r|sol|tf"
)
_SETTINGS = r"ya?ml|properties|ini|cfg|cnf|conf|env"
_CODE = (
    r"(?m)^[ \t]*+(?:(?:def|class|import|function|func|fn|const|let|var|return|package|public|interface) "
    r"|from \S++ import )|\)[;:]$"
)


def dialect_of(text: str, path: str) -> Dialect:
    _, dot, suffix = path.lower().rpartition(".")
    if dot and re.fullmatch(_SOURCE, suffix):
        return "source"
    if dot and re.fullmatch(_SETTINGS, suffix):
        return "settings"
    return "like code" if re.search(_CODE, text) else "plain"
