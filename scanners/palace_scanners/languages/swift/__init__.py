"""Swift files in one module see each other. `adjustments.py` handles extensions and private names."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "swift",
        (".swift",),
        grammar="tree_sitter_swift:language",
        queries=("swift/swift.scm",),
        family="swift",
        uses=UseRules(keys_are_names=True),
        adjustments="swift",
        this=("self", "Self"),
        shares_names=True,
        resolver=ResolverRules(implicit_this=True),
    ),
)
