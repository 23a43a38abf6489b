"""The languages that are parsed. A new one is a row here, a query file and its import rules."""

import re
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    grammar: str = ""
    """`module:function` of the tree-sitter wheel. Prose has none."""
    queries: tuple[str, ...] = ()
    """Files in `queries/`, joined in this order."""
    imports: str = ""
    """The module in `imports/` with its rules. Languages that share one can call each other."""
    this: tuple[str, ...] = ("this",)
    """Names for the current object or its class."""
    base: tuple[str, ...] = ("super",)
    """Names for the current object as its base class."""
    implicit_this: bool = False
    """Whether a method calls its siblings by their bare names."""
    shares_names: bool = False
    """Whether a file may use another without naming it: through a package, a namespace or the linker."""
    dialect: str = ""
    """The module in `dialects/` with what its queries can't say."""


def _row(name: str, suffixes: str, grammar: str, queries: str, imports: str) -> Language:
    function = grammar if ":" in grammar else f"{grammar}:language"
    return Language(name, tuple(suffixes.split()), f"tree_sitter_{function}", tuple(queries.split()), imports)


def _class_based(language: Language) -> Language:
    return language._replace(implicit_this=True, shares_names=True)


_HEADERS = ".h .hh .hpp .hxx .inl .ipp .tpp"
_PYTHON = _row("python", ".py .pyi .pyw", "python", "python", "python")._replace(this=("self", "cls"))

LANGUAGES = (
    _PYTHON,
    _PYTHON._replace(name="notebook", suffixes=(".ipynb",)),
    _row("javascript", ".js .jsx .mjs .cjs", "javascript", "javascript ecmascript jsx", "javascript"),
    _row(
        "typescript", ".ts .mts .cts", "typescript:language_typescript", "typescript ecmascript", "javascript"
    ),
    _row("tsx", ".tsx", "typescript:language_tsx", "typescript ecmascript jsx", "javascript"),
    _row("vue", ".vue", "javascript", "javascript ecmascript jsx", "javascript"),
    _row("svelte", ".svelte", "javascript", "javascript ecmascript jsx", "javascript"),
    _row("go", ".go", "go", "go", "go")._replace(this=(), base=(), shares_names=True),
    _row("rust", ".rs", "rust", "rust", "rust")._replace(this=("self", "Self"), base=()),
    _class_based(_row("java", ".java", "java", "java", "java")),
    _class_based(_row("kotlin", ".kt .kts", "kotlin", "kotlin", "java")),
    _class_based(_row("csharp", ".cs", "c_sharp", "csharp", "csharp"))._replace(base=("base",)),
    _row("php", ".php", "php:language_php", "php", "php")._replace(
        this=("$this", "self", "static"), base=("parent",), shares_names=True
    ),
    _row("c", ".c", "c", "c", "c")._replace(this=(), base=(), shares_names=True, dialect="c"),
    _class_based(_row("cpp", f".cc .cpp .cxx {_HEADERS}", "cpp", "cpp c", "c"))._replace(
        base=(), dialect="c"
    ),
    _class_based(_row("ruby", ".rb .rake .gemspec .ru", "ruby", "ruby", "ruby"))._replace(
        this=("self",), dialect="ruby"
    ),
    _class_based(_row("swift", ".swift", "swift", "swift", "swift"))._replace(
        this=("self", "Self"), dialect="swift"
    ),
    _row("bash", ".sh .bash", "bash", "bash", "bash")._replace(this=(), base=()),
    Language("markdown", (".md", ".markdown", ".mdx")),
    Language("restructuredtext", (".rst", ".rest")),
)
TEXT = Language("text", ())

BY_NAME = {language.name: language for language in (*LANGUAGES, TEXT)}
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_BY_FILE_NAME = dict.fromkeys(("rakefile", "gemfile"), "ruby")
_BY_INTERPRETER = {"python": "python", "ruby": "ruby", "node": "javascript"} | dict.fromkeys(
    ("bash", "sh", "dash"), "bash"
)
_SHEBANG = re.compile(r"#![ \t]*\S*/(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([a-z]+)[\d.]*(?:\s|$)")
_MAX_SHEBANG = 200


def language_of(path: str, text: str = "") -> Language:
    """By the file's name, or failing that by the interpreter on its first line."""
    if language := _BY_SUFFIX.get(path[path.rfind(".") :].lower()):
        return language
    if shebang := _SHEBANG.match(text[:_MAX_SHEBANG]):
        return BY_NAME[_BY_INTERPRETER.get(shebang[1], TEXT.name)]
    return BY_NAME[_BY_FILE_NAME.get(path.rpartition("/")[2].lower(), TEXT.name)]


def is_header(path: str) -> bool:
    return path.lower().endswith(tuple(_HEADERS.split()))
