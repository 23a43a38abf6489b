"""Go files in one folder form a package. A method names its receiver, so there is no `this`."""

from palace_scanners.language import Language

LANGUAGES = (
    Language(
        "go",
        (".go",),
        grammar="tree_sitter_go:language",
        queries=("go/go.scm",),
        family="go",
        this=(),
        base=(),
        shares_names=True,
    ),
)
