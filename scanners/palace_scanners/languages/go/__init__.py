"""Go files in one folder form a package. A method names its receiver, so there is no `this`."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "go",
        (".go",),
        grammar="tree_sitter_go:language",
        queries=("go/go.scm",),
        family="go",
        uses=UseRules(keys_may_be_fields=True),
        this=(),
        base=(),
        shares_names=True,
        resolver=ResolverRules(implicit_interfaces=True, bases_are_fields=True),
    ),
)
