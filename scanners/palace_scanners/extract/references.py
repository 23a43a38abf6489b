"""Reads a file's calls, bindings and scopes, which the call graph is later resolved from."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from palace_scanners.chains import CALL, MAX_STEPS, UNKNOWN, chain_of, lead_length, type_chain
from palace_scanners.extract.definitions import Outline, owner_name
from palace_scanners.extract.grammars import Captures, Match, Settings, text_of
from palace_scanners.facts import BASE, NO_SYMBOL, RESULT, VALUE_KINDS, Binding, Call, References, Scope
from palace_scanners.language import Language

MAX_EXPRESSION_BYTES = 300
"""The most text that is read between two calls of a chain. Anything longer is treated as unknown."""
_MAX_LEAD = 24
_MAX_RECEIVER = 120
_PLAIN_RECEIVER = re.compile(rb"(?:[A-Za-z_]\w{0,60}\.){1,4}")
_RECEIVER_BACKWARDS = re.compile(rb"(?:\.(?!\.)\??|::)\s*(\w*)")


def references_of(
    source: bytes, language: Language, found: dict[str, list[Match]], outline: Outline, scopes: "Scopes"
) -> References:
    expressions = _Expressions(source, language)
    calls = [
        Call(chain, name.start_point[0] + 1, scopes.at(name.start_byte))
        for chain, name in expressions.read_calls(found["call"])
    ]
    # `const f = () => ...` is a symbol. As a binding too, it would hide the function from itself.
    function_starts = {
        start for (start, _), s in zip(outline.spans(), outline.symbols, strict=True) if s.kind == "function"
    }
    bindings: dict[tuple[int, bool], Binding] = {}
    for main, special in (("binding", ""), ("base", BASE), ("returns", RESULT), ("result", RESULT)):
        for settings, captures in found[main]:
            node = captures[main][0]
            start = node.start_byte
            key = (start, bool(special))
            if key not in bindings and (special or start not in function_starts):
                name = special or expressions.bound_name(node, settings, language)
                if "owner" in captures:
                    name += owner_name(text_of(source, captures["owner"][0]))
                chain, declared = expressions.bound_value(main, settings, captures)
                line = captures.get("value", [node])[0].end_point[0] + 1
                scope = scopes.at(start)
                if "outer" in settings:
                    scope = scopes.scopes[scope].parent
                bindings[key] = Binding(name, chain, line, scope, declared)
    in_order = map(bindings.__getitem__, sorted(bindings))
    kept = [b for b in in_order if b.name and b.chain and b.name not in language.this]
    return References(scopes.scopes, scopes.homes, calls, kept, scopes.spans(), _text_spans(found))


def _text_spans(found: dict[str, list[Match]]) -> bytes:
    spans = sorted(
        captures[main][0].byte_range for main in ("comment", "text") for _, captures in found[main]
    )
    edges = array("I")
    for start, end in spans:
        if edges and start <= edges[-1]:
            edges[-1] = max(end, edges[-1])
        else:
            edges.extend((start, end))
    return edges.tobytes()


class Scopes:
    """The file's nested scopes: the bodies of symbols, and anonymous functions and blocks."""

    def __init__(self, outline: Outline, anonymous: list[Node]) -> None:
        spans = [(start, -end, 0, symbol) for symbol, (start, end) in enumerate(outline.spans())]
        # A function bound to a name has one scope, not the symbol's and then its own.
        ends = {-end for _, end, _, symbol in spans if outline.symbols[symbol].kind not in VALUE_KINDS}
        spans += [
            (n.start_byte, -n.end_byte, 1, NO_SYMBOL)
            for n in anonymous
            if not self._is_named(n, ends, outline)
        ]
        self.scopes = [Scope(0, NO_SYMBOL, False)]
        self.homes = [0] * len(outline.symbols)
        self._starts, self._ends = [0], [1 << 62]
        for start, end, _, symbol in sorted(spans):
            parent = self.at(start)
            if symbol != NO_SYMBOL:
                self.homes[symbol] = parent
                if outline.symbols[symbol].kind in VALUE_KINDS:
                    continue
            holder = symbol if symbol != NO_SYMBOL else self.scopes[parent].symbol
            self.scopes.append(Scope(parent, holder, symbol != NO_SYMBOL))
            self._starts.append(start)
            self._ends.append(-end)

    @staticmethod
    def _is_named(node: Node, ends: set[int], outline: Outline) -> bool:
        holder = outline.scope_at(node.start_byte)
        return (
            node.end_byte in ends
            and holder != NO_SYMBOL
            and outline.symbols[holder].line > node.start_point[0]
        )

    def spans(self) -> list[int]:
        return [edge for span in zip(self._starts, self._ends, strict=True) for edge in span]

    def at(self, position: int) -> int:
        index = bisect_right(self._starts, position) - 1
        while self._ends[index] <= position:
            index = self.scopes[index].parent
        return index


class _Expressions:
    """Turns expressions into chains. It skips a call's arguments by using the extent of the call's match."""

    def __init__(self, source: bytes, language: Language) -> None:
        self._language = language
        self._source = source
        self._calls: dict[int, list[tuple[int, str]]] = {}
        """Maps a start offset to the calls there, innermost first: each one's end and its result's chain."""
        self._starts: dict[int, int] = {}
        """Maps the end offset of each call to its start offset."""

    def read_calls(self, matches: list[Match]) -> Iterator[tuple[str, Node]]:
        source = self._source
        spans = {match[1]["name"][0].start_byte: match for match in reversed(matches)}
        for name_start in sorted(spans):
            settings, captures = spans[name_start]
            call, name = captures["call"][0], captures["name"][0]
            start, end = call.byte_range
            chain = last = source[name_start : name.end_byte].decode("utf-8", "replace")
            if "detached" in settings:
                if start > name_start and not self._are_arguments(call, name):
                    continue
                start = self._receiver_start(min(start, name_start))
            if "receiver" in captures:
                chain = f"{self._chain(*captures['receiver'][0].byte_range) or UNKNOWN}.{last}"
            elif "detached" in settings and source.startswith((b".", b":"), start):
                chain = f"{UNKNOWN}.{last}"
            elif start not in self._calls and (plain := _PLAIN_RECEIVER.fullmatch(source, start, name_start)):
                chain = plain[0].decode() + last  # most calls, and much quicker than the general way
            elif start != name_start:
                # Parse with `x` in place of the name, which may contain punctuation, as `empty?` does.
                chain = self._chain(start, name_start, b"x").removesuffix("x")
                chain += last if not chain or chain[-1] == "." else f".{last}"
            self._calls.setdefault(start, []).append((end, f"{chain}.{CALL}"))
            self._starts[end] = start
            yield chain, name

    def _are_arguments(self, brackets: Node, name: Node) -> bool:
        follows = brackets.start_byte == name.end_byte and self._source.startswith(b"(", name.end_byte)
        return follows and not self._source.endswith((b"fn ", b"$", b"#"), 0, name.start_byte)

    def _receiver_start(self, start: int) -> int:
        """Find where the receiver of a `detached` call starts, by reading the text backwards.

        Such a call's node leaves the receiver out. If the start is unclear, return the position of a dot.
        """
        for _ in range(MAX_STEPS):
            end = start + self._source.startswith(b".", start)
            behind = _RECEIVER_BACKWARDS.match(self._source[max(0, end - _MAX_RECEIVER) : end][::-1])
            if behind is None:
                break
            start = end - behind.end()
            if not behind[1]:
                return self._starts.get(start, end - 1)
        return start

    def _chain(self, start: int, end: int, ending: bytes = b"") -> str:
        head = ""
        if not (inner := self._inner_call(start, end)) and not self._source[start : start + 1].isupper():
            lead = lead_length(self._source[start : min(end, start + _MAX_LEAD)].decode("ascii", "replace"))
            inner = self._inner_call(start + lead, end) if lead else None
        if inner:
            start, head = inner
        if end - start > MAX_EXPRESSION_BYTES:
            return chain_of(self._source[start : start + 3]) if self._source[start] in b"[{\"'`" else UNKNOWN
        return chain_of(self._source[start:end] + ending, head)

    def _inner_call(self, start: int, end: int) -> tuple[int, str] | None:
        if start in self._calls:
            for call in reversed(self._calls[start]):
                if call[0] <= end:
                    return call
        return None

    def bound_name(self, node: Node, settings: Settings, language: Language) -> str:
        """Return the name that is bound. A member of the enclosing type, as in `self.x`, is written `.x`."""
        name = settings.get("name") or text_of(self._source, node)
        if "member" in settings:
            return f".{name.lstrip('$')}"
        if name.isidentifier():
            return name
        owner, _, member = chain_of(name.encode()).rpartition(".")
        return f".{member}" if owner in language.this else "" if owner else member

    def bound_value(self, main: str, settings: Settings, captures: Captures) -> tuple[str, bool]:
        typed = captures.get("type") or (captures[main] if main in ("base", "returns") else None)
        valued = captures.get("value") or (captures[main] if main == "result" else None)
        if typed:
            chain = type_chain(text_of(self._source, typed[0]), self._language.wrapper_types)
        else:
            chain = self._chain(valued[0].start_byte, valued[0].end_byte) if valued else UNKNOWN
        if chain and "key" in captures:
            chain += f".{text_of(self._source, captures['key'][0])}"
        if chain and (then := settings.get("then")):
            chain += f".{then}"
        return chain, bool(typed)
