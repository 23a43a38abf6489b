"""The type that an expression's surroundings expect of it.

That gives a meaning to the keys of an object literal and the parameters of a callback, which name no type.
In `open({retry: {limit: 2}})`, `limit` is a member of the type of `retry` in `open`'s parameter.
"""

import re
from typing import NamedTuple

from palace.retrieval.definitions import Definition
from palace.retrieval.graph.evaluator import Evaluator
from palace.retrieval.graph.names import ANY_LINE
from palace.retrieval.graph.scopes import FileScopes
from palace.retrieval.graph.syntax import Code
from palace.retrieval.graph.values import Collection, Instance, Named, Value
from palace_scanners.chains import ELEMENT, split_outside_brackets, type_chain
from palace_scanners.facts import NO_SYMBOL, TYPE_KINDS

MAX_NESTING = 8

_CAST = re.compile(rb"\s*(?:as|satisfies)\s+(?!const\b)([\w$.]+(?:<[^()\n]*>)?(?:\[\])?)")
_ANNOTATION = re.compile(rb"[\w$]\??:\s*([^=:;{}\n]+?)\s*=\Z")
_LITERAL_TYPE = re.compile(rb"(?:\[[\w.]*\]|map\[[\w.*]+\])[\w.*\[\]]+\Z")
_CALLBACK_HEAD = re.compile(rb"(?:async\s*)?(?:function\b[\s\w$*]*)?(?:\(([^()]*)\)|([\w$]+)\s*[=-]>)")
_TO_PARAMETERS = re.compile(r"(?:[\s?:={(]*?|\s*=\s*async\s*)(?:function\s*)?(?=[(<])")
_ELEMENT_CALLBACKS = frozenset(
    ("every", "filter", "find", "findIndex", "findLast", "flatMap", "forEach", "map", "removeIf", "some")
)


class Written(NamedTuple):
    """A type as it is written, which unlike a value can describe a function."""

    file: FileScopes
    scope: int
    text: str


class Expectations:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._files = evaluator, evaluator.files

    def of_literal(self, code: Code, opening: int) -> Value:
        """Return what is expected of the literal whose bracket opens at a position."""
        return self._value(self._at(code, opening, 0))

    def of_parameter(self, file: FileScopes, scope: int, name: str) -> Value:
        """Return what a callback is given for one of its parameters."""
        if scope <= 0 or file.scopes[scope].is_body or file.language.uses.function_scope:
            return None
        code, start = self._files.code(file), file.references.scope_spans[2 * scope]
        head = _CALLBACK_HEAD.match(code.source, start)
        names = (
            split_outside_brackets((head[1] or head[2] or b"").decode(errors="replace"), ",") if head else []
        )
        if name not in names:
            return None
        position, opening = names.index(name), code.opening(start)
        if position == 0 and opening >= 0 and code.source[opening] == ord("("):
            *receiver, method = code.chain_before(opening)
            held = self._evaluator.contents(self._follow(code, opening, receiver)) if receiver else None
            if isinstance(held, Collection) and method in _ELEMENT_CALLBACKS:
                return held.element
        return self._value(self._parameter(self._at(code, start, 0), position))

    def _at(self, code: Code, start: int, depth: int) -> Written | Value:
        source, end, scope = code.source, code.end_before(start), code.scope_at(start - 1)
        before, behind = source[end - 1 : end], source[max(0, end - 200) : end]
        is_literal = source[start] in b"[{"
        if is_literal and (cast := _CAST.match(source, code.closing(start) + 1)):
            return Written(code.file, scope, cast[1].decode(errors="replace"))
        if typed := _ANNOTATION.search(behind):
            return Written(code.file, scope, typed[1].decode(errors="replace"))
        if (
            is_literal
            and code.file.language.uses.keys_may_be_fields
            and (own := _LITERAL_TYPE.search(behind))
        ):
            return Written(code.file, scope, own[0].decode())
        if before == b"=":
            return self._follow(code, start, code.chain_before(end - 1))
        if code.word_before(end) == "return":
            around = code.file.scopes[scope]
            is_own = around.is_body and around.symbol != NO_SYMBOL
            return self._evaluator.result(Named(code.file.definition(around.symbol))) if is_own else None
        opening = code.opening(start)
        if depth > MAX_NESTING or opening < 0 or before not in (b"(", b"[", b"{", b",", b":"):
            return None
        if source[opening] == ord("("):
            callee = self._follow(code, opening, code.chain_before(opening))
            return self._parameter(callee, code.commas_between(opening, start))
        outer = self._value(self._at(code, opening, depth + 1))
        if before == b":" and not isinstance(outer, Collection):
            return self._evaluator.member(outer, code.word_before(end - 1))
        return self._evaluator.steps(outer, [ELEMENT])

    def _follow(self, code: Code, position: int, steps: list[str]) -> Value:
        line = code.source.count(b"\n", 0, position) + 1
        return self._evaluator.follow(code.file, code.scope_at(position), ".".join(steps), line)

    def _value(self, expected: Written | Value) -> Value:
        if not isinstance(expected, Written):
            return self._evaluator.contents(expected)
        chain = type_chain(expected.text, expected.file.language.wrapper_types)
        return self._evaluator.follow(expected.file, expected.scope, chain, ANY_LINE)

    def _parameter(self, function: Written | Value, position: int) -> Written | None:
        """The declared type of a parameter of a function, a constructor, or a value of a function's type."""
        for _ in range(MAX_NESTING):
            if isinstance(function, Named) and function.definition.symbol.kind in TYPE_KINDS:
                function = self._evaluator.member(Instance(function.definition), "constructor")
            if not isinstance(function, Written | Named | Instance):
                break
            written = function if isinstance(function, Written) else self._after_name(function.definition)
            if (parameters := _parameters_in(written.text)) is not None:
                is_rest = parameters[-1].startswith("...") and position >= len(parameters) - 1
                if position >= len(parameters) and not is_rest:
                    break
                _, *typed = split_outside_brackets(parameters[-1 if is_rest else position], ":")
                text = re.split(r" = ", ":".join(typed))[0]
                element = re.sub(r"\[\]\Z|\A(?:Readonly)?Array<(.*)>\Z", r"\1", text) if is_rest else text
                return written._replace(text=element)
            function = None if isinstance(function, Instance) else self._value(function)
        return None

    def _after_name(self, definition: Definition) -> Written:
        file, symbol = self._files.scopes(definition.file), definition.symbol
        lines = self._files.index.lines(definition.file)[
            symbol.line - 1 : min(symbol.end_line, symbol.line + 60)
        ]
        text = re.sub(r"/\*.*?\*/|//[^\n]*", "", "\n".join(lines), flags=re.DOTALL)
        scope = file.body_of.get(definition.position, file.references.homes[definition.position])
        return Written(
            file, scope, re.split(rf"(?<![\w$]){re.escape(symbol.name)}(?![\w$])", text, maxsplit=1)[-1]
        )


def _parameters_in(text: str) -> list[str] | None:
    """The parameters of the function or the function's type with which a text starts."""
    while lead := _TO_PARAMETERS.match(text):
        text, depth = text[lead.end() :], 0
        for end, character in enumerate(text.replace("=>", "==")):
            depth += (character in "(<") - (character in ")>")
            if depth == 0:
                if text[0] == "(":
                    return split_outside_brackets(text[1:end].strip().removesuffix(","), ",")
                text = text[end + 1 :]
                break
        else:
            break
    return None
