"""Tables, views, columns, types and functions, in the common dialects of SQL."""

import re

from palace_scanners.languages.schema_syntax import BRACES, BRACKETS, PARENTHESES, TOP, Rule, Syntax

_WORD = rf'(?:\w[\w$]*+|"[^"\n]++"|`[^`\n]++`|{BRACKETS})'
# A migration may leave the schema to a template, as in `{{schema}}.users`.
_SCHEMA = rf"(?:if\s+(?:not\s+)?exists\s+)?+(?:(?:{_WORD}|\$?{BRACES})\.)*+"
_CREATE = (
    r"\bcreate\s+(?:(?:or\s+(?:replace|alter)|global|local|temp|temporary|unlogged|virtual|external|foreign"
    r"|materialized|recursive|sql\s+security\s+\w+|(?:algorithm|definer)\s*=\s*\S+)\s+){0,6}"
)
# Some dialects need no semicolon, so the next declaration ends a statement too.
_REST = r"(?:(?!\b(?:create|alter\s+table)\s)[^;])*+;?"
# `key` and `index` start an index in MySQL, and are ordinary names elsewhere.
_NOT_A_COLUMN = (
    r"(?:constraint|primary|foreign|unique|check|like|fulltext|spatial)\b|exclude\s*(?:using\b|\()"
    r"|(?:key|index)\b\s*+(?!(?:n?(?:var)?char|(?:var)?binary|decimal|numeric|int)\b)"
    rf"(?:{_WORD}\s*+)?\("
)
_COLUMN = rf"(?!{_NOT_A_COLUMN})(?P<name>{_WORD})[^,;]*+"

SYNTAX = Syntax(
    hidden=(
        r"(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z)|(?<![^\n])#[^\n]*)"
        # Only some dialects escape with a backslash. Where a value could end, it is taken as itself.
        r"|(?P<string>'(?:\\\\|\\'(?![\s,;)])|[^'])*+'|(?<!\w)\$(?P<tag>\w*)\$.*?(?:\$(?P=tag)\$|\Z))"
        r'|"[^"\n]*"|`[^`\n]*`'
    ),
    rules={
        TOP: (
            Rule(
                rf"{_CREATE}table\s+{_SCHEMA}(?P<name>{_WORD})\s*+(?P<body>{PARENTHESES})?{_REST}",
                "struct",
                "table",
            ),
            Rule(rf"{_CREATE}view\s+{_SCHEMA}(?P<name>{_WORD}){_REST}", "struct"),
            Rule(rf"{_CREATE}(?:type|domain)\s+{_SCHEMA}(?P<name>{_WORD}){_REST}", "type"),
            Rule(
                rf"{_CREATE}(?:function|procedure|proc|trigger)\s+{_SCHEMA}(?P<name>{_WORD}){_REST}",
                "function",
            ),
            Rule(
                rf"\balter\s+table\s+(?:only\s+)?{_SCHEMA}(?P<owner>{_WORD})(?P<body>{_REST})",
                members="change",
            ),
        ),
        # A column takes all up to the next comma, and so does a constraint, which is no symbol.
        "table": (Rule(rf"(?=\S)(?:{_COLUMN}|[^,]++)", "field"),),
        "change": (
            Rule(rf"\badd\s++(?:column\s++)?+(?:if\s+not\s+exists\s++)?+{_COLUMN}", "field"),
            Rule(rf"\brename\s++(?:column\s++)?+{_WORD}\s+to\s+(?P<name>{_WORD})", "field"),
        ),
    },
    flags=re.IGNORECASE,
)
