"""What a scanner learns from one file. Lines start at 1 and ranges include both ends."""

import msgspec

NO_SYMBOL = -1
CALLABLE_KINDS = frozenset({"function", "method", "constructor", "macro"})
TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "type"})
VALUE_KINDS = frozenset({"variable", "field"})
KINDS = CALLABLE_KINDS | TYPE_KINDS | VALUE_KINDS | {"module", "section"}


class Fact(msgspec.Struct, array_like=True, gc=False):
    """Stored as arrays, which keeps the index small."""


class Symbol(Fact):
    name: str
    qualified: str
    """As people write it: `Class.method`."""
    kind: str
    first_line: int
    """Where its comments and decorators start."""
    line: int
    end_line: int
    signature: str
    doc: str
    parent: int = NO_SYMBOL
    """The position of the enclosing symbol in the file's list."""


class Import(Fact):
    module: str
    name: str
    """What is taken from the module: a name, `*` for all of them, or nothing for the module itself."""
    alias: str
    line: int
    scope: int = NO_SYMBOL
    exported: bool = False


class FileFacts(Fact):
    doc: str = ""
    package: str = ""
    """The package or namespace that the file declares."""
    symbols: list[Symbol] = []
    imports: list[Import] = []
