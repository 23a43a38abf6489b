"""In Elixir's grammar a definition is an ordinary call, so `adjustments.py` does much of the reading."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "elixir",
        (".ex", ".exs"),
        grammar="tree_sitter_elixir:language",
        queries=("elixir/elixir.scm",),
        family="elixir",
        adjustments="elixir",
        interpreters=("elixir",),
        this=("__MODULE__",),
        base=(),
        resolver=ResolverRules(dotted_modules=True),
        uses=UseRules(function_scope=True, atoms=True),
    ),
)
