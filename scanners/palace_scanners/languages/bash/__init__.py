"""Bash scripts define functions, and load each other with `source`."""

from palace_scanners.language import Language, LayoutRules

LANGUAGES = (
    Language(
        "bash",
        (".sh", ".bash"),
        grammar="tree_sitter_bash:language",
        queries=("bash/bash.scm",),
        family="bash",
        interpreters=("bash", "sh", "dash"),
        this=(),
        base=(),
        layout=LayoutRules(quotes_decide_escapes=True),
    ),
)
