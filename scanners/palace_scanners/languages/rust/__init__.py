"""Rust names things by paths through a tree of modules, which `imports.py` maps to files."""

from palace_scanners.language import Language, ResolverRules

LANGUAGES = (
    Language(
        "rust",
        (".rs",),
        grammar="tree_sitter_rust:language",
        queries=("rust/rust.scm",),
        family="rust",
        this=("self", "Self"),
        base=(),
        wrapper_types=("Option", "Result", "Box", "Rc", "Arc"),
        resolver=ResolverRules(parent_module="super"),
    ),
)
