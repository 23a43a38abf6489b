"""Kotlin has its own query, and uses the import rules in `java/` because the two call each other."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "kotlin",
        (".kt", ".kts"),
        grammar="tree_sitter_kotlin:language",
        queries=("kotlin/kotlin.scm",),
        family="java",
        adjustments="kotlin",
        uses=UseRules(keyword_arguments=True, interpolation=b"$", accessor_prefixes=("get", "is", "set")),
        shares_names=True,
        resolver=ResolverRules(implicit_this=True),
    ),
)
