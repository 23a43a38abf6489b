"""Rust names things by paths through a tree of modules, which `imports.py` maps to files."""

from palace_scanners.language import Language, ResolverRules, UseRules

LANGUAGES = (
    Language(
        "rust",
        (".rs",),
        grammar="tree_sitter_rust:language",
        queries=("rust/rust.scm",),
        family="rust",
        uses=UseRules(keys_are_names=True, interpolation=b"{"),
        this=("self", "Self"),
        base=(),
        wrapper_types=("Option", "Result", "Box", "Rc", "Arc"),
        resolver=ResolverRules(parent_module="super"),
    ),
)
