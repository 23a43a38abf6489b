"""Replaces conditionals and annotation macros with spaces, so that the grammar can parse C and C++."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

_COMMENT = rb"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_STRING = rb"""R"(?P<mark>\w{0,16})\(.*?(?:\)(?P=mark)"|\Z)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,8}'"""
_TOKEN = re.compile(
    rb"(?P<comment>%b)|^[ \t]*+\#[ \t]*+(?P<directive>\w*+)(?P<rest>(?:\\\r?\n|%b|\"[^\"\n]*+\"|[^\n])*+)"
    rb"|%b|\w++|::|->|\S" % (_COMMENT, _COMMENT, _STRING),
    re.DOTALL | re.MULTILINE,
)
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

Token = re.Match[bytes]


@dataclass
class _Conditional:
    start: int
    """The first token of the branch that is being read."""
    is_dead: bool
    is_partial: bool = False
    """An earlier branch holds part of a construct, so its alternatives can't follow it."""


@dataclass
class _Text:
    data: bytearray
    tokens: list[Token] = field(default_factory=list)

    def blank(self, start: int, end: int) -> None:
        self.data[start:end] = self.data[start:end].translate(_SPACES)


def without_preprocessor(source: bytes) -> bytes:
    text = _Text(bytearray(source))
    _flatten_conditionals(source, text)
    _blank_macros(source, text)
    return bytes(text.data)


def without_conditionals(source: bytes) -> bytes:
    text = _Text(bytearray(source))
    _flatten_conditionals(source, text)
    return bytes(text.data)


def _flatten_conditionals(source: bytes, text: _Text) -> None:
    """Blank the `#if` lines. Keep all branches if each is complete code, and otherwise only the first."""
    stack: list[_Conditional] = []
    for token in _TOKEN.finditer(source):
        directive = token["directive"]
        if directive is None:
            if token["comment"] is None:
                text.tokens.append(token)
        elif directive == b"define":
            # The grammar stumbles over comments in a body, and reads nothing in it anyway.
            if (comment := source.find(b"/", *token.span())) >= 0:
                text.blank(comment, token.end())
                text.data[comment] = ord("0")
        elif directive not in (b"include", b"import"):
            text.blank(*token.span())
            if directive.startswith(b"if"):
                stack.append(_Conditional(len(text.tokens), token["rest"].split()[:1] == [b"0"]))
            elif stack and directive.startswith((b"el", b"endif")):
                _end_branch(text, stack[-1], is_last=directive == b"endif")
                if directive == b"endif":
                    stack.pop()


def _end_branch(text: _Text, conditional: _Conditional, *, is_last: bool) -> None:
    if conditional.is_dead or conditional.is_partial:
        for token in text.tokens[conditional.start :]:
            text.blank(*token.span())
        del text.tokens[conditional.start :]
    elif not is_last and (words := [token[0] for token in text.tokens[conditional.start :]]):
        is_list = words[-1] == b"," and words.count(b"(") == words.count(b")")
        is_finished = is_list or words[-1] in (b";", b"}")
        conditional.is_partial = words.count(b"{") != words.count(b"}") or not is_finished
    conditional.start, conditional.is_dead = len(text.tokens), False


def _blank_macros(source: bytes, text: _Text) -> None:
    tokens = text.tokens
    words = [token[0] for token in tokens] + [b""] * _PADDING
    types = {name for tag, name in pairwise(w for w in words if not _MACRO.fullmatch(w)) if tag in _TAGS}
    openers: list[bytes] = []
    previous, after_parameters, position = b"", False, 0
    while position < len(tokens):
        word = words[position]
        if _MACRO.fullmatch(word):
            end = _end_of_use(words, position)
            ends_line = end == len(tokens) or b"\n" in source[tokens[end - 1].end() : tokens[end].start()]
            following = words[end : end + _PADDING]
            before_constructor = following[0] in types and following[1] == b"(" and end == position + 1
            if (
                after_parameters
                or before_constructor
                or _decorates(previous, following, ends_line, end > position + 1)
            ):
                text.blank(tokens[position].start(), tokens[end - 1].end())
                position = end
                continue
        if word == b"(":
            openers.append(previous)
        if word == b")" and openers:
            opener = openers.pop()
            is_name = _NAME.fullmatch(opener) and not _MACRO.fullmatch(opener)
            after_parameters = bool(is_name) and opener not in _BEFORE_EXPRESSION and opener != b"constexpr"
        elif word not in _QUALIFIERS:
            after_parameters = False
        previous, position = word, position + 1


def _end_of_use(words: list[bytes], position: int) -> int:
    """Return the position of the first token after a macro and its arguments."""
    depth = 0
    for end in range(position + 1, min(len(words), position + _MAX_ARGUMENT_TOKENS)):
        depth += (words[end] == b"(") - (words[end] == b")")
        if depth <= 0:
            return end + 1 if end > position + 1 else end
    return position + 1


def _decorates(previous: bytes, following: list[bytes], ends_line: bool, has_arguments: bool) -> bool:
    """Judge from its neighbours whether a word in capitals is an annotation, not a type, name or value."""
    first, second, third = following[:3]
    name_follows = bool(_NAME.fullmatch(first))
    if previous in _BEFORE_EXPRESSION:
        return False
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
