"""PHP files see each other through namespaces, and can also include each other by path."""

from palace_scanners.language import Language, LayoutRules, UseRules

LANGUAGES = (
    Language(
        "php",
        (".php", ".module"),
        opening="<?php",
        grammar="tree_sitter_php:language_php",
        queries=("php/php.scm",),
        family="php",
        uses=UseRules(arrow_members=True, keys_are_names=True, function_scope=True),
        this=("$this", "self", "static"),
        base=("parent",),
        shares_names=True,
        layout=LayoutRules(quotes_decide_escapes=True),
    ),
)
