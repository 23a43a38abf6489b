"""C# files see each other through namespaces, and one type may be declared in several files."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "csharp",
        (".cs",),
        grammar="tree_sitter_c_sharp:language",
        queries=("csharp/csharp.scm",),
        family="csharp",
        adjustments="csharp",
        uses=UseRules(keys_are_names=True),
        base=("base",),
        shares_names=True,
        resolver=ResolverRules(
            implicit_this=True, properties_named_as_types=True, partial_modifier="partial"
        ),
    ),
)
