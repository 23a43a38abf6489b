"""Replaces conditionals and annotation macros with spaces, so that the grammar can parse C and C++."""

import functools
import re
from dataclasses import dataclass
from itertools import accumulate, compress, filterfalse

_COMMENT = rb"//[^\n]*+|/\*.*?(?:\*/|\Z)"
# Every alternative starts with a literal, which lets the search skip the code between them quickly.
_NOT_CODE = re.compile(
    rb"%b|\n[ \t]*+\#[ \t]*+(?P<directive>\w*+)" % _COMMENT
    + rb'(?P<rest>(?:[^\n\\/"]++|\\\r?\n|%b|"[^"\n]*+"|[^\n])*+)' % _COMMENT
    + rb"""|R(?<!\wR)"(?P<mark>\w{0,16})\(.*?(?:\)(?P=mark)"|\Z)"""
    + rb"""|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]|\\.){1,8}'""",
    re.DOTALL,
)
_TOKEN = re.compile(rb'(\w++|::|->|"++|\S)')
_NOT_SPACE = re.compile(rb"\S+")
_MACRO = re.compile(rb"_*[A-Z][A-Z\d_]{2,}|__(?:attribute__|declspec|wur|nonnull|BEGIN_DECLS)")
_NAME = re.compile(rb"[A-Za-z_]\w*")
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def _words(text: bytes) -> frozenset[bytes]:
    return frozenset(text.split())


_BEFORE_EXPRESSION = _words(b"if while for switch return else case do goto throw new delete sizeof co_return")
_QUALIFIERS = _words(b"const volatile noexcept override final")
_BEFORE_TYPE = _words(
    b"static extern inline const volatile typedef virtual explicit constexpr friend mutable register using"
    b" typename namespace public private protected operator"
)
_STARTS_DECLARATION = _words(
    b"void char short int long float double signed unsigned bool auto struct class union enum static extern"
    b" inline virtual explicit constexpr friend template typedef namespace using ~"
)
_TAGS = _words(b"class struct union enum")
_BOUNDARIES = _words(b"; { } :") | {b""}
_PADDING = 4
_MAX_ARGUMENT_TOKENS = 200


@dataclass
class _Conditional:
    start: int
    """Where the branch that is being read starts."""
    is_dead: bool
    is_partial: bool = False
    """An earlier branch holds part of a construct, so its alternatives can't follow it."""


class _Text:
    """Two copies of a file. Each starts with an added line break, as a directive is found by one."""

    def __init__(self, source: bytes) -> None:
        self.data = bytearray(b"\n" + source)
        """What the grammar will read."""
        self.code = bytearray(self.data)
        """Only the live code. Comments and directives are spaces, and each string is a row of quotes."""

    def blank(self, start: int, end: int) -> None:
        self.data[start:end] = self.data[start:end].translate(_SPACES)


def without_preprocessor(source: bytes) -> bytes:
    text = _flatten_conditionals(source)
    _blank_macros(text)
    return bytes(text.data[1:])


def without_conditionals(source: bytes) -> bytes:
    return bytes(_flatten_conditionals(source).data[1:])


def _flatten_conditionals(source: bytes) -> _Text:
    """Blank the `#if` lines. Keep all branches if each is complete code, and otherwise only the first."""
    text = _Text(source)
    stack: list[_Conditional] = []
    for found in _NOT_CODE.finditer(bytes(text.data)):
        written, directive, (start, end) = found[0], found["directive"], found.span()
        text.code[start:end] = written.translate(_SPACES) if written[0] in b"/\n" else b'"' * (end - start)
        if directive == b"define":
            # The grammar stumbles over comments in a body, and reads nothing in it anyway.
            if (comment := written.find(b"/")) >= 0:
                text.blank(start + comment, end)
                text.data[start + comment] = ord("0")
        elif directive not in (None, b"include", b"import"):
            text.blank(start, end)
            if directive.startswith(b"if"):
                stack.append(_Conditional(end, found["rest"].split()[:1] == [b"0"]))
            elif stack and directive.startswith((b"el", b"endif")):
                _end_branch(text, stack[-1], end, is_last=directive == b"endif")
                if directive == b"endif":
                    stack.pop()
    return text


def _end_branch(text: _Text, conditional: _Conditional, end: int, *, is_last: bool) -> None:
    start = conditional.start
    if conditional.is_dead or conditional.is_partial:
        for word in _NOT_SPACE.finditer(code := text.code[start:end]):
            text.blank(start + word.start(), start + word.end())
        text.code[start:end] = code.translate(_SPACES)
    elif not is_last and (code := text.code[start:end].rstrip()):
        is_list = code.endswith(b",") and code.count(b"(") == code.count(b")")
        is_finished = is_list or code.endswith((b";", b"}"))
        conditional.is_partial = code.count(b"{") != code.count(b"}") or not is_finished
    conditional.start, conditional.is_dead = end, False


def _blank_macros(text: _Text) -> None:
    parts = _TOKEN.split(bytes(text.code))
    gaps, words = parts[::2], parts[1::2] + [b""] * _PADDING
    macros = set(filter(_MACRO.fullmatch, set(words)))
    offsets = functools.cache(lambda: list(accumulate(map(len, parts))))
    types = functools.cache(lambda: _tagged(list(filterfalse(macros.__contains__, words))))
    before: dict[int, int] = {}
    """For the token after a blanked macro, the position of the token before that macro."""
    openers: list[bytes] = []
    opener_of: dict[int, bytes] = {}
    end = 0
    # Only macros and brackets are visited, because a loop over every token would cost more than the parse.
    for position in compress(range(len(words)), map({*macros, b"(", b")"}.__contains__, words)):
        if position < end:
            continue
        word, last = words[position], before.get(position, position - 1)
        if word == b"(":
            openers.append(words[last])
        elif word == b")":
            opener_of[position] = openers.pop() if openers else b""
        else:
            previous, after = words[last], _end_of_use(words, position)
            while words[last] in _QUALIFIERS:
                last = before.get(last, last - 1)
            following = words[after : after + _PADDING]
            ends_line = not following[0] or b"\n" in gaps[after]
            if (
                (last in opener_of and opener_of[last] not in macros and _takes_parameters(opener_of[last]))
                or (following[1] == b"(" and after == position + 1 and following[0] in types())
                or _decorates(previous, following, ends_line, after > position + 1)
            ):
                text.blank(offsets()[2 * position], offsets()[2 * after - 1])
                end, before[after] = after, before.get(position, position - 1)


def _tagged(words: list[bytes]) -> set[bytes]:
    """Return the names that follow `class`, `struct`, `union` or `enum`."""
    return set(compress(words[1:], map(_TAGS.__contains__, words)))


def _takes_parameters(word: bytes) -> bool:
    return bool(_NAME.fullmatch(word)) and word not in _BEFORE_EXPRESSION and word != b"constexpr"


def _end_of_use(words: list[bytes], position: int) -> int:
    """Return the position of the first token after a macro and its arguments."""
    if words[position + 1] != b"(":
        return position + 1
    depth = 0
    for end in range(position + 1, min(len(words), position + _MAX_ARGUMENT_TOKENS)):
        depth += (words[end] == b"(") - (words[end] == b")")
        if depth <= 0:
            return end + 1
    return position + 1


def _decorates(previous: bytes, following: list[bytes], ends_line: bool, has_arguments: bool) -> bool:
    """Judge from its neighbours whether a word in capitals is an annotation, not a type, name or value."""
    first, second, third = following[:3]
    if previous in _BEFORE_EXPRESSION or first in (b",", b")", b"|"):
        return False
    name_follows = bool(_NAME.fullmatch(first))
    if previous in _TAGS:
        return name_follows and first != b"final" and (second in (b"{", b":", b"final") or has_arguments)
    if first in _STARTS_DECLARATION:
        return True
    if _NAME.fullmatch(previous) and previous not in _BEFORE_TYPE:
        # `void WINAPI run(`, or `int count GUARDED_BY(lock);`
        is_annotation = has_arguments and first in (b";", b"=") and previous not in _STARTS_DECLARATION
        return is_annotation or (name_follows and not has_arguments and first not in _QUALIFIERS)
    if has_arguments:
        # `API(int) run(` names the type, and `EACH(item) run(item);` is a loop.
        is_statement = previous in _BOUNDARIES and ends_line and (name_follows or first in (b"}", b""))
        return is_statement and second != b"("
    if previous in _BOUNDARIES and (first == b"" or (ends_line and first == b"}" and previous != b":")):
        return True
    if not name_follows or first == b"operator":
        return name_follows and bool(_NAME.fullmatch(second))  # a conversion has no return type
    if first in _QUALIFIERS:
        return bool(_NAME.fullmatch(second)) and third not in (b";", b"=", b",", b")")
    if second == b"::":
        return following[3] != b"("
    return bool(_NAME.fullmatch(second)) or second in (b"*", b"&", b"<") or (second == b":" and ends_line)
