"""Which of a file's symbols a user means."""

from __future__ import annotations

import difflib
from typing import TYPE_CHECKING

from palace.errors import PalaceError

if TYPE_CHECKING:
    from palace_scanners.fingerprints import Fingerprints, Unit

_MAX_SUGGESTIONS = 5


def units_named(file: Fingerprints, symbol: str) -> list[Unit]:
    """The symbols with this qualified name, or else those whose qualified name ends with it."""
    if symbol in file.symbols:
        return [file.symbols[symbol]]
    ending = "." + symbol.strip().removesuffix("()").replace("::", ".").replace("#", ".")
    return [unit for name, unit in file.symbols.items() if f".{name}".endswith((ending, f".{symbol}"))]


def unit_meant(file: Fingerprints, symbol: str, line: int) -> Unit:
    """The symbol that a name and a line refer to.

    The line chooses among symbols with the same name. With no name, the result is the innermost symbol at
    that line, or else the whole file.
    """
    if not symbol:
        if not 0 <= line <= len(file.lines):
            raise PalaceError(f"{file.path} has no line {line}. Give a line of the file, or a symbol's name.")
        return _innermost(list(file.symbols.values()), line) or file.whole
    named = units_named(file, symbol)
    if unit := named[0] if len(named) == 1 else _innermost(named, line):
        return unit
    if named:
        choices = ", ".join(unit.qualified for unit in named[:_MAX_SUGGESTIONS])
        raise PalaceError(
            f"{symbol} names {len(named)} symbols in {file.path}. Choose one, such as: {choices}."
        )
    spellings = {name.rpartition(".")[2]: name for name in file.symbols} | {
        name: name for name in file.symbols
    }
    close = [spellings[near] for near in difflib.get_close_matches(symbol, spellings)]
    choices = ", ".join(list(dict.fromkeys(close or file.symbols))[:_MAX_SUGGESTIONS])
    hint = f"Did you mean {choices}? " if close else f"It has {choices}. " if choices else ""
    raise PalaceError(
        f"{file.path} has no symbol {symbol}. {hint}Leave the symbol out to mean the whole file."
    )


def _innermost(units: list[Unit], line: int) -> Unit | None:
    holding = [(last - first, unit) for unit in units for first, last in unit.ranges if first <= line <= last]
    return min(reversed(holding), key=lambda held: held[0])[1] if holding else None
