"""The languages that are parsed. A new one is a row here, a query file and its import rules."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    grammar: str = ""
    """`module:function` of the tree-sitter wheel. Prose has none."""
    queries: tuple[str, ...] = ()
    """Files in `queries/`, joined in this order."""
    imports: str = ""
    """The module in `imports/` that turns its imports into files."""


_TYPESCRIPT_QUERIES = ("typescript", "ecmascript")

LANGUAGES = (
    Language("python", (".py", ".pyi", ".pyw"), "tree_sitter_python:language", ("python",), "python"),
    Language(
        "javascript",
        (".js", ".jsx", ".mjs", ".cjs"),
        "tree_sitter_javascript:language",
        ("javascript", "ecmascript"),
        "ecmascript",
    ),
    Language(
        "typescript",
        (".ts", ".mts", ".cts"),
        "tree_sitter_typescript:language_typescript",
        _TYPESCRIPT_QUERIES,
        "ecmascript",
    ),
    Language("tsx", (".tsx",), "tree_sitter_typescript:language_tsx", _TYPESCRIPT_QUERIES, "ecmascript"),
    Language("go", (".go",), "tree_sitter_go:language", ("go",), "go"),
    Language("markdown", (".md", ".markdown", ".mdx")),
    Language("restructuredtext", (".rst", ".rest")),
)
TEXT = Language("text", ())

BY_NAME = {language.name: language for language in (*LANGUAGES, TEXT)}
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language:
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower(), TEXT)
