"""C++ adds its own query to the query, include rules and adjustments in `c/`."""

from palace_scanners.language import Language, ResolverRules
from palace_scanners.languages.c import HEADER_SUFFIXES

LANGUAGES = (
    Language(
        "cpp",
        (".cc", ".cpp", ".cxx", ".cu", ".ino", *HEADER_SUFFIXES),
        grammar="tree_sitter_cpp:language",
        queries=("cpp/cpp.scm", "c/c.scm"),
        family="c",
        adjustments="c",
        base=(),
        shares_names=True,
        resolver=ResolverRules(implicit_this=True),
    ),
)
