"""Ruby files share one namespace once they are loaded. `adjustments.py` tells calls from variables."""

from palace_scanners.language import Language, LayoutRules, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "ruby",
        (".rb", ".rake", ".gemspec", ".ru"),
        grammar="tree_sitter_ruby:language",
        queries=("ruby/ruby.scm",),
        family="ruby",
        uses=UseRules(keys_are_names=True, function_scope=True),
        file_names=("rakefile", "gemfile"),
        interpreters=("ruby",),
        adjustments="ruby",
        this=("self",),
        shares_names=True,
        resolver=ResolverRules(implicit_this=True, implied_namespaces=True),
        layout=LayoutRules(quotes_decide_escapes=True),
    ),
)
