"""Objective-C adds its own query and adjustments to those in `c/`, and shares C's include rules.

A method is named by the first word of its selector, so `put:` and `put:count:` are overloads of `put`.
"""

from palace_scanners.language import Language, ResolverRules, UseRules

# MATLAB, Mercury and Wolfram files end in `.m` too, and have no such lines.
_SOURCE = r"""(?m)^[ \t]*(?:#[ \t]*(?:import|include)[ \t]*["<]|@(?:interface|implementation|import) +\w)"""
# A header that C or C++ can include too guards its Objective-C with `__OBJC__`.
_HEADER = r"(?ms)\A(?!.*__OBJC__)(?=.*^@end\b).*^@(?:interface|protocol)[ \t]"

LANGUAGES = (
    Language(
        "objc",
        (".m", ".mm"),
        telltales=((".m", _SOURCE), (".h", _HEADER)),
        grammar="tree_sitter_objc:language",
        queries=("objc/objc.scm", "c/c.scm"),
        family="c",
        adjustments="objc",
        this=("self", "instancetype"),
        shares_names=True,
        resolver=ResolverRules(implicit_this=True, partial_modifier="@implementation"),
        uses=UseRules(arrow_members=True, selectors=True),
    ),
)
