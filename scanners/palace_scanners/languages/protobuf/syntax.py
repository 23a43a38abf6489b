"""Messages, fields, enums, services and rpcs."""

from palace_scanners.languages.schema_syntax import BRACES, BRACKETS, PARENTHESES, TOP, Rule, Syntax

_BLOCK = rf"\s+(?P<name>\w++)\s*(?P<body>{BRACES})"
_NUMBER = rf"\s*=\s*-?\d\w*+\s*+(?:{BRACKETS}\s*+)?;"
_OPTION = Rule(r"\boption\s[^;]*+")
_TYPES = (
    Rule(rf"\bmessage{_BLOCK}", "struct", "message"),
    Rule(rf"\benum{_BLOCK}", "enum", "enum"),
    Rule(rf"\b(?:oneof|extend)\s+[\w.]++\s*(?P<body>{BRACES})", members="message"),
)

SYNTAX = Syntax(
    hidden=r"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')""",
    rules={
        TOP: (*_TYPES, Rule(rf"\bservice{_BLOCK}", "interface", "service")),
        "message": (
            _OPTION,
            *_TYPES,
            Rule(
                r"(?<![\w.])(?:(?:optional|required|repeated)\s+)?(?:map\s*<[^<>]*+>\s*|[\w.]++\s+)"
                rf"(?P<name>\w++){_NUMBER}",
                "field",
            ),
        ),
        "enum": (_OPTION, Rule(rf"\b(?P<name>\w++){_NUMBER}", "field")),
        "service": (
            Rule(
                rf"\brpc\s+(?P<name>\w++)\s*{PARENTHESES}\s*returns\s*{PARENTHESES}(?:\s*{BRACES})?", "method"
            ),
        ),
    },
)
