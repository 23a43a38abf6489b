"""Scala has its own query, and uses the import rules in `java/` because the two call each other."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "scala",
        (".scala",),
        grammar="tree_sitter_scala:language",
        queries=("scala/scala.scm",),
        family="java",
        adjustments="scala",
        uses=UseRules(keyword_arguments=True),
        shares_names=True,
        resolver=ResolverRules(implicit_this=True),
    ),
)
