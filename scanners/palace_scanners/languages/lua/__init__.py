"""A Lua module is the value that its file returns, and names that are not `local` are shared by all files."""

from palace_scanners.language import Language, UseRules

LANGUAGES = (
    Language(
        "lua",
        (".lua",),
        grammar="tree_sitter_lua:language",
        queries=("lua/lua.scm",),
        family="lua",
        adjustments="lua",
        interpreters=("lua", "luajit"),
        this=("self",),
        base=(),
        shares_names=True,
        uses=UseRules(colon_members=True, quoted_members=True),
    ),
)
