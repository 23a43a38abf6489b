"""C, and the parts that C++ shares with it.

`preprocessor.py` blanks out the macros and conditionals that would confuse the grammar, and `adjustments.py`
then finds each name inside its declarator. Headers are parsed as C++, whose grammar reads both languages.
"""

from palace_scanners.language import Language, UseRules

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp", ".cuh")

LANGUAGES = (
    Language(
        "c",
        (".c",),
        grammar="tree_sitter_c:language",
        queries=("c/c.scm",),
        family="c",
        uses=UseRules(arrow_members=True),
        adjustments="c",
        this=(),
        base=(),
        shares_names=True,
    ),
)


def is_header(path: str) -> bool:
    return path.lower().endswith(HEADER_SUFFIXES)
