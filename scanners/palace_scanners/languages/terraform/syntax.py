"""Resources, data sources, variables, outputs, modules and locals."""

from palace_scanners.languages.schema_syntax import BRACES, TOP, Rule, Syntax

_LABEL = r'(?:"[\w-]++"|[\w-]++)'
_BLOCK = rf"\s+(?P<name>{_LABEL})\s*{BRACES}"
_PLAIN_STRING = r'"(?:\\.|[^"\\\n])*+"'

SYNTAX = Syntax(
    hidden=(
        r'(?P<comment>(?:#|//)[^\n]*|/\*.*?(?:\*/|\Z))|"[\w-]++"'
        rf'|(?P<string>"(?:\\.|\$\$\{{|[$%]\{{(?:{_PLAIN_STRING}|[^"}}]){{0,500}}+\}}|[^"\\\n])*+"'
        r"|<<-?(?P<tag>\w++)\n.*?(?:(?<=\n)[ \t]*+(?P=tag)(?![^\n])|\Z))"
    ),
    rules={
        TOP: (
            Rule(rf"\b(?:resource|data|ephemeral)\s+(?P<owner>{_LABEL}){_BLOCK}", "struct"),
            Rule(rf"\b(?:variable|output){_BLOCK}", "variable"),
            Rule(rf"\bmodule{_BLOCK}", "module"),
            Rule(rf"\blocals\s*(?P<body>{BRACES})", members="locals"),
        ),
        "locals": (Rule(r"(?<![\w-])(?P<name>[\w-]++)[ \t]*=(?!=)[^\n]*", "variable"),),
    },
)
