"""The names whose users a change may break: changed signatures, and removed or renamed symbols."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from palace.retrieval.review.comparison import Comparison, Version
from palace_outputs.documents.code.review import NameChange
from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL, VALUE_KINDS, Symbol

RENAMED_SIMILARITY = 0.6
_COMPARED_WORDS = 300
_OPTIONAL_PARAMETER = re.compile(r"\A\*|\.\.\.|\A\w+\?|=(?!>)")


class ChangedName(NamedTuple):
    comparison: Comparison
    old: Symbol
    change: NameChange
    new_name: str = ""


def changed_names(comparison: Comparison) -> Iterator[ChangedName]:
    """The members of a type that is gone are not listed, because the type stands for them."""
    old, new = comparison.old, comparison.new
    if not old.language.grammar or old.parsed_symbols is None or new.parsed_symbols is None:
        return
    before, after = _by_name(old), _by_name(new)
    added = [symbols[0] for name, symbols in after.items() if name not in before]
    for name, symbols in before.items():
        owner = name.rpartition(".")[0]
        if name in after:
            if change := _signature_change(_signatures(old, symbols), _signatures(new, after[name])):
                yield ChangedName(comparison, symbols[0], change)
        elif (owner in after or owner not in before) and _was_edited(comparison, symbols[0]):
            successor = _successor(comparison, symbols[0], added)
            yield ChangedName(comparison, symbols[0], "renamed" if successor else "removed", successor)


def _was_edited(comparison: Comparison, old: Symbol) -> bool:
    """A symbol whose first line is still there was only lost by the parser, as after a syntax error."""
    return any(old.line - 1 in each.old for each in comparison.differences)


def _by_name(version: Version) -> dict[str, list[Symbol]]:
    """The symbols that other code can name. Overloads share an entry."""
    found: dict[str, list[Symbol]] = {}
    local: set[int] = set()
    for position, symbol in enumerate(version.symbols):
        parent = symbol.parent
        if parent != NO_SYMBOL and (parent in local or version.symbols[parent].kind in CALLABLE_KINDS):
            local.add(position)
        elif symbol.kind != "section" and re.fullmatch(r"[#$@]?\w[\w$]*[?!]?", symbol.name):
            found.setdefault(symbol.qualified, []).append(symbol)
    return found


def _signatures(version: Version, symbols: list[Symbol]) -> set[str]:
    """Without layout, and without the value of a field or a variable."""
    found = set()
    for symbol in symbols:
        text = symbol.signature
        if symbol.kind in VALUE_KINDS:
            is_typed = (
                symbol.kind == "field" and "=" not in text and not re.search(r""":\s*["'\d\[{]""", text)
            )
            text = re.split(r"//|#|`", text)[0] if is_typed else ""
        elif symbol.kind not in CALLABLE_KINDS:
            text = ""
        elif text.endswith("…"):  # the stored signature was cut short
            text = "".join(version.lines[n] for n in version.statement(symbol.line)).rstrip("{:;= \r")
        found.add("".join(text.split()).replace(",)", ")").replace("'", '"'))
    return found


def _signature_change(old: set[str], new: set[str]) -> NameChange | None:
    """A new overload leaves every old call valid, so only a signature that is gone counts."""
    if not (gone := old - new - {""}) or new == {""}:
        return None
    return "extended" if all(any(_extends(each, other) for other in new) for each in gone) else "signature"


def _extends(old: str, new: str) -> bool:
    """Whether the only difference is optional parameters at the end of a list."""
    for end in (found.start() for found in re.finditer(r"\)", old)):
        if len(new) > len(old) and new.startswith(old[:end]) and new.endswith(old[end:]):
            extra = new[end : len(new) - len(old[end:])]
            if extra.startswith(",") or old[end - 1] == "(":
                flat = re.sub(r"\[.*?\]|<.*?>|\(.*?\)|\{.*?\}", "", extra)
                return all(_OPTIONAL_PARAMETER.search(each) for each in flat.strip(",").split(","))
    return False


def _successor(comparison: Comparison, old: Symbol, added: list[Symbol]) -> str:
    """The name of the new symbol that replaced the old one's first line and reads much the same."""
    place = next((each.new for each in comparison.differences if old.line - 1 in each.old), range(0))
    words = _words(comparison.old, old)
    similarity = {
        new.name: SequenceMatcher(None, words, _words(comparison.new, new)).ratio()
        for new in added
        if new.kind == old.kind and new.line - 1 in place and new.name != old.name
    }
    best = max(similarity, key=similarity.__getitem__, default="")
    return best if best and similarity[best] >= RENAMED_SIMILARITY else ""


def _words(version: Version, symbol: Symbol) -> list[str]:
    words = re.findall(r"\w+", "\n".join(version.lines[symbol.line - 1 : symbol.end_line]))
    return [word for word in words[:_COMPARED_WORDS] if word != symbol.name]
