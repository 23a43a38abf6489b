"""Types, fields, operations and fragments."""

from palace_scanners.languages.schema_syntax import BRACES, BRACKETS, PARENTHESES, TOP, Rule, Syntax

_NAME = r"\s+(?P<name>\w++)"
_ARGUMENTS = rf"(?:\s*{PARENTHESES})?"
_DIRECTIVE = rf"@\w++{_ARGUMENTS}"
_HEADER = rf"{_ARGUMENTS}(?:\s*(?:implements\b\s*&?|on\b|&|,)\s*\w++|\s*{_DIRECTIVE})*+"
_BLOCK = rf"{_NAME}{_HEADER}(?:\s*(?P<body>{BRACES}))?"

SYNTAX = Syntax(
    # A description is a string, and serves as a comment.
    hidden=r'(?P<comment>#[^\n]*|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+")',
    rules={
        TOP: (
            Rule(
                rf"\bextend\s+(?:type|input|interface){_BLOCK.replace('<name>', '<owner>')}", members="type"
            ),
            Rule(rf"\b(?:type|input){_BLOCK}", "struct", "type"),
            Rule(rf"\binterface{_BLOCK}", "interface", "type"),
            Rule(rf"\benum{_BLOCK}", "enum", "enum"),
            Rule(rf"\b(?:scalar|union){_NAME}{_HEADER}(?:\s*[=|][\s|]*+\w++)*+", "type"),
            Rule(rf"\b(?:query|mutation|subscription|fragment){_BLOCK}", "function"),
            Rule(rf"\bdirective\s*@(?P<name>\w++){_ARGUMENTS}", "function"),
        ),
        "type": (Rule(rf"\b(?P<name>\w++){_ARGUMENTS}\s*:\s*(?:\w++|{BRACKETS})!?", "field"),),
        "enum": (Rule(_DIRECTIVE), Rule(r"(?P<name>\w++)", "field")),
    },
)
