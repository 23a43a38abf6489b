"""JavaScript, and the Vue and Svelte components whose script blocks hold it.

TypeScript shares `ecmascript.scm`, `jsx.scm` and the import rules in this folder.
"""

from palace_scanners.language import Language, ResolverRules, UseRules

JAVASCRIPT = Language(
    "javascript",
    (".js", ".jsx", ".mjs", ".cjs"),
    grammar="tree_sitter_javascript:language",
    queries=("javascript/javascript.scm", "javascript/ecmascript.scm", "javascript/jsx.scm"),
    family="javascript",
    uses=UseRules(keys_are_names=True, quoted_members=True),
    interpreters=("node",),
    resolver=ResolverRules(
        explicit_exports=True, object_methods=True, constructor_functions=True, separate_type_names=True
    ),
)
VUE = JAVASCRIPT._replace(
    name="vue", suffixes=(".vue",), interpreters=(), format="components:ComponentFormat"
)
SVELTE = VUE._replace(name="svelte", suffixes=(".svelte",))

LANGUAGES = (JAVASCRIPT, VUE, SVELTE)
