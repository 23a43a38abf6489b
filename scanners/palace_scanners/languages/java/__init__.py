"""Java files see each other through packages. Kotlin uses the import rules in this folder too."""

from palace_scanners.language import Language, ResolverRules

LANGUAGES = (
    Language(
        "java",
        (".java",),
        grammar="tree_sitter_java:language",
        queries=("java/java.scm",),
        family="java",
        shares_names=True,
        resolver=ResolverRules(implicit_this=True, separate_method_names=True),
    ),
)
