"""A Dart file sees what it imports. `adjustments.py` joins what the grammar leaves in pieces."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "dart",
        (".dart",),
        grammar="tree_sitter_dart:language",
        queries=("dart/dart.scm",),
        family="dart",
        adjustments="dart",
        wrapper_types=("Future", "FutureOr"),
        uses=UseRules(cascades=True, keys_are_names=True),
        resolver=ResolverRules(implicit_this=True, explicit_exports=True),
    ),
)
