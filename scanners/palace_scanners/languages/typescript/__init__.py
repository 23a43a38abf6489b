"""TypeScript adds its own query to the rules in `javascript/`. TSX needs a grammar of its own."""

from palace_scanners.language import Language
from palace_scanners.languages.javascript import JAVASCRIPT

TYPESCRIPT = Language(
    "typescript",
    (".ts", ".mts", ".cts"),
    grammar="tree_sitter_typescript:language_typescript",
    queries=("typescript/typescript.scm", "javascript/ecmascript.scm"),
    family="javascript",
    resolver=JAVASCRIPT.resolver,
    uses=JAVASCRIPT.uses,
)
TSX = TYPESCRIPT._replace(
    name="tsx",
    suffixes=(".tsx",),
    grammar="tree_sitter_typescript:language_tsx",
    queries=(*TYPESCRIPT.queries, "javascript/jsx.scm"),
)

LANGUAGES = (TYPESCRIPT, TSX)
