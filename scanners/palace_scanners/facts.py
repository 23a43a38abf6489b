"""What a scanner learns from one file. Lines start at 1 and ranges include both ends."""

import msgspec

NO_SYMBOL = -1
CALLABLE_KINDS = frozenset({"function", "method", "constructor", "macro"})
TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "type"})
VALUE_KINDS = frozenset({"variable", "field"})
KINDS = CALLABLE_KINDS | TYPE_KINDS | VALUE_KINDS | {"module", "section"}


class Fact(msgspec.Struct, array_like=True, gc=False):
    """The base of all facts. They are serialised as arrays, not maps, which keeps the index small."""


class Symbol(Fact):
    name: str
    qualified: str
    """The name with its owners, such as `Class.method`."""
    kind: str
    first_line: int
    """The line on which the comments and decorators above the symbol start."""
    line: int
    end_line: int
    signature: str
    doc: str
    parent: int = NO_SYMBOL
    """The position of the enclosing symbol in the file's list."""
    private: bool = False
    """Invisible to other files, as with `static` in C."""
    declaration: bool = False
    """A function with no body: a prototype, an overload's signature or an interface's method."""


class Import(Fact):
    module: str
    name: str
    """What is taken from the module: a name, `*` for all of them, or nothing for the module itself."""
    alias: str
    line: int
    scope: int = NO_SYMBOL
    exported: bool = False
    within: str = ""
    """The module inside the file that holds it, such as Rust's `mod tests { }`."""
    name_line: int = 0
    """The line of the imported name, which in a long list is not that of the module."""
    block: int = 0
    """The scope in which it binds a name that it writes, which may be an anonymous function's."""


class Scope(Fact):
    """A symbol's body, or an anonymous function or block. Scope 0 is the file."""

    parent: int
    symbol: int
    """The position of the innermost symbol around this scope."""
    is_body: bool
    """Whether this scope is that symbol's body, and not a block or an anonymous function inside it."""


class Call(Fact):
    chain: str
    """What is called, in the notation of `chains.py`."""
    line: int
    scope: int


class Binding(Fact):
    """A statement or declaration that gives a name a value or a type.

    The special names `BASE` and `RESULT` record a base type and a return value of the scope's symbol.
    """

    name: str
    chain: str
    line: int
    scope: int
    declared: bool = False
    """Whether the chain comes from a declared type, which the resolver prefers to an assigned value."""


BASE = "^"
RESULT = "()"


class References(Fact):
    """A file's scopes, calls and bindings, from which the call graph is resolved."""

    scopes: list[Scope] = []
    homes: list[int] = []
    """For each symbol, the scope in which it is declared."""
    calls: list[Call] = []
    bindings: list[Binding] = []
    scope_spans: list[int] = []
    """Each scope's start and end in turn, as offsets into the UTF-8 of the file's code."""
    text_spans: bytes = b""
    """The same for its comments and strings, as an array of 32-bit integers."""


class FileFacts(Fact):
    doc: str = ""
    package: str = ""
    """The package or namespace that the file declares."""
    symbols: list[Symbol] = []
    imports: list[Import] = []
    references: References = msgspec.field(default_factory=References)
    mentions: list[str] = []
    """The words of the code, for languages in which a file may use another without importing it."""
    partly_parsed: bool = False
    """The grammar met a syntax error, so symbols may be missing."""
