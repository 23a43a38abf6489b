"""Java files see each other through packages. Kotlin and Scala use the import rules in this folder too."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "java",
        (".java",),
        grammar="tree_sitter_java:language",
        queries=("java/java.scm",),
        family="java",
        uses=UseRules(keyword_arguments=True, accessor_prefixes=("get", "is", "set", "with")),
        shares_names=True,
        resolver=ResolverRules(implicit_this=True, separate_method_names=True),
    ),
)
