"""The description of one language. Each folder in `languages/` fills in one or more of these rows.

Every command loads every row, so a row holds only plain data. It names its heavier parts (grammar, queries,
import rules, adjustments and frameworks), and those are loaded when a file needs them.
"""

from pathlib import Path
from typing import NamedTuple

LANGUAGES_FOLDER = Path(__file__).parent / "languages"


def whole_name(module: str) -> str:
    """Return the name under which a file declares a dotted module. It has no dots, so it is a single step."""
    return module.replace(".", "/")


class ResolverRules(NamedTuple):
    """The ways in which a language departs from the call resolver's defaults."""

    implicit_this: bool = False
    """A method can use the other members of its type by their bare names."""
    explicit_exports: bool = False
    """Other files can reach an imported name through this file only if the file exports it again."""
    object_methods: bool = False
    """Object literals have methods, and those are not visible by their bare names around the literal."""
    constructor_functions: bool = False
    """Calling a plain function with a capitalised name makes an instance of it."""
    separate_type_names: bool = False
    """A type and a variable can share a name, and an expression then means the variable."""
    separate_method_names: bool = False
    """A local variable never hides a method of the same name."""
    properties_named_as_types: bool = False
    """A property is often named after its type (`Color Color`), and calling that name means the type."""
    base_call_constructs: bool = True
    """`super(...)` calls the base's constructor. If false, it only returns the object as its base."""
    initializers: tuple[str, ...] = ()
    """The names of ordinary methods that run when their class is called."""
    partial_modifier: str = ""
    """The keyword that marks a type whose declaration is spread over several files."""
    implicit_interfaces: bool = False
    """A type implements an interface by having its methods, without saying so."""
    implied_namespaces: bool = False
    """A type can be declared as `A::B` although no file declares `A`."""
    dotted_modules: bool = False
    """A module that is declared as `A.B` is known by that whole name, and not as `B`. See `whole_name`."""
    bases_are_fields: bool = False
    """A base is embedded, and is also a field that has the name of its type."""
    parent_module: str = ""
    """The name by which a module that is written inside a file refers to that file."""


class UseRules(NamedTuple):
    """What a word means where the query files don't say, for listing a name's uses."""

    arrow_members: bool = False
    """`a->b` is a member of `a`."""
    colon_members: bool = False
    """`a:b` is a member of `a`."""
    atoms: bool = False
    """`:name` is a constant, which may stand for a function of that name."""
    cascades: bool = False
    """In `a..b()..c`, both `b` and `c` are members."""
    selectors: bool = False
    """A method's name is followed by a colon, as in `[box put:item]`."""
    keys_are_names: bool = False
    """In `{key: value}` or `f(key: value)`, the key is a label and not an expression."""
    keys_may_be_fields: bool = False
    """In `T{key: value}`, the key is a field if `T` has one, and is otherwise an expression."""
    keyword_arguments: bool = False
    """In `f(key=value)`, the key is a label."""
    quoted_types: bool = False
    """A string can hold a type, or a name that the module exports."""
    quoted_members: bool = False
    """`a["b"]` is the member `b` of `a`."""
    interpolation: bytes = b""
    """Inside a string, the character after which a word is a name, if the grammar doesn't parse that."""
    function_scope: bool = False
    """A variable lasts until its function ends, and not only its block."""
    ignores_case: bool = False
    """A name is the same in upper and in lower case."""
    accessor_prefixes: tuple[str, ...] = ()
    """A field `size` may be reached through methods that nobody wrote, such as `getSize`."""


class LayoutRules(NamedTuple):
    """Which differences in strings are only layout, so that a fingerprint ignores them."""

    docstrings: bool = False
    """A string that is a whole statement is documentation, and can be indented or wrapped anew."""
    unordered_string_prefixes: bool = False
    """The case and order of a string's prefix letters mean nothing, and neither does a `u` among them."""
    quotes_decide_escapes: bool = False
    """Single and double quotes differ in what they escape or interpolate."""


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    telltales: tuple[tuple[str, str], ...] = ()
    """Suffixes that other languages use too, each with a pattern that only this language's files match."""
    file_names: tuple[str, ...] = ()
    """Whole file names, in lower case, that are in this language although they lack its suffix."""
    interpreters: tuple[str, ...] = ()
    """The programs that mark a script as this language when its `#!` line names them."""
    opening: str = ""
    """The text that marks a file as this language when the file starts with it."""
    grammar: str = ""
    """The `module:function` that returns the tree-sitter grammar. Prose has no grammar."""
    queries: tuple[str, ...] = ()
    """Paths of query files under `languages/`, which are joined in this order."""
    family: str = ""
    """The folder in `languages/` whose `imports.py` applies. Languages of one family can call each other."""
    adjustments: str = ""
    """The folder in `languages/` whose `adjustments.py` does what the queries cannot express."""
    format: str = ""
    """The `module:class` in `formats/` that reads the file, if the file is not plain source code."""
    frameworks: tuple[str, ...] = ()
    """The modules in `frameworks/` that apply to this language's files."""
    is_prose: bool = False
    """Line breaks and indentation carry no meaning."""
    is_schema: bool = False
    """It only declares names, which code in any language may use, even inside a string."""
    this: tuple[str, ...] = ("this",)
    """The name of the current object, followed by any names for its class."""
    base: tuple[str, ...] = ("super",)
    """The names of the current object when it is treated as its base class."""
    shares_names: bool = False
    """A file can use another without importing it, through a package, a namespace or the linker."""
    wrapper_types: tuple[str, ...] = ()
    """Generic types of this language alone that are read as their first argument, as `Box<T>` is as `T`."""
    resolver: ResolverRules = ResolverRules()
    uses: UseRules = UseRules()
    layout: LayoutRules = LayoutRules()
