"""The names whose users a change may break: changed signatures, and removed or renamed symbols."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from palace.retrieval.review.comparison import Comparison, Version
from palace_outputs.documents.code.review import NameChange
from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL, TYPE_KINDS, VALUE_KINDS, Symbol

RENAMED_SIMILARITY = 0.6
_COMPARED_WORDS = 300
_OPTIONAL_PARAMETER = re.compile(r"\A\*|\.\.\.|\A\w+\?|=(?!>)")


class ChangedName(NamedTuple):
    comparison: Comparison
    old: Symbol
    change: NameChange
    new_name: str = ""


def changed_names(*comparisons: Comparison) -> list[ChangedName]:
    """A signature that only follows a type's new name asks nothing of its users, so it is not listed."""
    parsed = [
        each
        for each in comparisons
        if each.old.language.grammar and None not in (each.old.parsed_symbols, each.new.parsed_symbols)
    ]
    gone = [name for each in parsed for name in _gone(each)]
    renamed = {name.old.name: name.new_name for name in gone if name.new_name and name.old.kind in TYPE_KINDS}
    return [*gone, *(name for each in parsed for name in _with_new_signatures(each, renamed))]


def _gone(comparison: Comparison) -> Iterator[ChangedName]:
    """The members of a type that is gone are not listed, because the type stands for them."""
    before, after = _by_name(comparison.old), _by_name(comparison.new)
    added = [symbols[0] for name, symbols in after.items() if name not in before]
    for name, (symbol, *_) in before.items():
        owner = name.rpartition(".")[0]
        if name not in after and (owner in after or owner not in before) and _was_edited(comparison, symbol):
            successor = _successor(comparison, symbol, added)
            yield ChangedName(comparison, symbol, "renamed" if successor else "removed", successor)


def _with_new_signatures(comparison: Comparison, renamed: Mapping[str, str]) -> Iterator[ChangedName]:
    old, new = comparison.old, comparison.new
    after = _by_name(new)
    for name, symbols in _by_name(old).items():
        if name in after and (
            change := _signature_change(
                _signatures(old, symbols, renamed), _signatures(new, after[name], renamed)
            )
        ):
            yield ChangedName(comparison, symbols[0], change)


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


def _signatures(version: Version, symbols: list[Symbol], renamed: Mapping[str, str]) -> set[str]:
    """Without layout, without the value of a field or a variable, and with each type's new name."""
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
        text = re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), text)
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
