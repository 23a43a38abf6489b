"""Finding the literal that is bound or passed to a telling name, as in `password = "..."`.

One rule serves every language. From the name, read tokens for as long as they only connect it to a value:
operators, brackets, conversions, and words such as `default`. The literal that they lead to is a secret if it
looks enough like one. A plain assignment asks least of it. A comparison, an argument or a call in between
asks more, and so does a vague name such as `key`.
"""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from palace.workspace.secrets.names import TELLING_PARTS, Telling, TextKind, telling
from palace.workspace.secrets.shapes import Finding
from palace.workspace.secrets.values import Look, look_of

_MOST_TOKENS = 20
_MOST_CONTINUATIONS = 8
_SHORTEST_ARGUMENT = 8
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_NAME_END = re.compile(r"[A-Za-z0-9_]{0,40}+")
_STRING = (
    r"""(?:[bBrRuL@]|u8|r\#)?(?P<quote>"{3}|'{3}|\\?["']|`)(?:(?<="{3}|'{3})\s*+)?"""
    r"""(?P<value>(?:(?!(?P=quote))(?:\\.|[^\\\r\n])){0,4096}+)(?:\r?\n\s*+(?="{3}|'{3}))?(?P=quote)"""
)
_TOKEN = (
    rf"(?P<space>\s{{0,200}}+)(?:{_STRING}|(?P<word>\.?[A-Za-z_]\w*+)"
    r"|(?P<sign>[=!]==?|=>|[:?]=|:-|::|\?:|\|\|=?|\?\?=?|\|_\||\[\]|[|>][-+]?(?=\r?\n)|\S))"
)
# Between a name and its operator may stand a closing quote or bracket, then a size, accessors or a type.
_DECLARATOR = (
    r"""(?P<quote>\\?["'])?(?(quote)[\])]?)(?:\[\w*\](?= *=))?(?: \{[\w; ]{4,30}\})?"""
    r"(?:(?: ?: ?(?:&'\w+ )?[\w&\[\]<>?.]{1,40}+(?: \| \w+)?| [\w\[\]]{1,12}+(?= ))(?= ?=[^=>]))?"
)
_ASSIGNMENTS = {"=", ":", ":=", "?=", "=>", ":-", "||=", "??=", "to"}
_FALLBACKS = {"||", "??", "?:", "or", ".unwrap_or", ".unwrap_or_else", ".orElse"}
_COMPARISONS = {"==", "===", "!=", "!==", ".equals"}
_BLOCK_SCALARS = {"|", "|-", "|+", ">", ">-", ">+"}
_BRACKETS = {"(", "{", "[]", "\\", "::", "|_|", *_BLOCK_SCALARS}
_UNFINISHED = {",", *_ASSIGNMENTS, *_FALLBACKS, *_BRACKETS}
_VALUE_WORDS = {"value", "default", "defaultvalue", "default_value"}
_CONVERSIONS = {"new", "byte", "bytes", "string", "str", "from", ".from", "buffer", "some", "secretstr"}
# What stands before a name on its line.
_CONDITION = r"""(?:\?|\b(?:if|elif|while|case) .*) *["']?\Z"""
_PAIR = r"""(?:\w\(|^|(?i:name|key)\W*[:=]) *["']\Z"""
_GETTER = r"""(?i)(?:env|get|fetch|define)\w*\(["']\Z"""

_NEXT_STRING = rf", ?{_STRING}"
_SCHEME = r"(?i)(?:bearer|token|basic|apikey) +"
_CONTINUATION = rf"[ \t]*+[+\\]?[ \t\r]*+\n[ \t]*+\+?[ \t]*+{_STRING}(?![ \t]*+[:=])"
_LAST_ARGUMENT = rf"""[ =:]*+[(\[](?:\s*+(?:[\w.]++|"[^"\n]*+"|'[^'\n]*+'),){{1,3}}\s*+{_STRING}\s*+[)\]]"""
_ELEMENT = r"(?: [^<>\n]{0,80}+)?>\s{0,200}+(?:<!\[CDATA\[)?(?P<value>[^<\r\n]{1,512}?)(?:\]\]>)?\s{0,200}+</"

# Unquoted values.
_WORD = r"""(?P<value>[^\s"'`,;&()\[\]{}<>\\]{1,4096}+)(?![(\[{<])"""
_SETTING = r"""(?P<value>[^\s"'`&*!|>$<\[{(]\S{0,4096}[^\s,;])(?=[,;]?(?:[ \t]++#|[ \t\r]*+(?:\n|\Z)))"""
_BEFORE_UNQUOTED = {"=", ":", ":=", "?=", ":-", *_BLOCK_SCALARS}
_LINE_OPENERS = ("", "-", "#", "export", "ENV", "ARG")
_EXPRESSION = r"[-*!@:$]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)++[!?:.]?|[*!@:$][A-Za-z_]\w*"
_TYPE_NAME = r"(?i)str|bytes|bool(?:ean)?|number|integer|object|[a-z]*(?:8|16|32|64|128|256|512)\D*"


class _Name(NamedTuple):
    text: str
    end: int
    before: str
    """The text before the name, on its line."""
    telling: Telling


class _Literal(NamedTuple):
    match: re.Match[str]
    least: Look
    """How secret it must look, given the way that it is tied to the name."""


def bound_secrets(text: str, text_kind: TextKind) -> Iterator[Finding]:
    floor = Look.LONG if text_kind == "translations" else Look.PLAIN
    for name in _telling_names(text):
        if literal := _literal(text, name, text_kind):
            match, least = literal
            start, end = match.span("value")
            if scheme := _match(_SCHEME, text, start):
                start = scheme.end()
            is_variable = name.text[:1].islower() and _match(r" *:?= *[\"']", text, name.end) is not None
            if look_of(text[start:end], name.text, is_variable=is_variable) >= max(least, floor):
                yield Finding(start, end, name.telling.kind)
                yield from _continuations(match, name)


def _match(pattern: str, text: str, position: int) -> re.Match[str] | None:
    """Patterns are compiled on first use, because most commands never meet a telling name."""
    return re.compile(pattern).match(text, position)


def _telling_names(text: str) -> Iterator[_Name]:
    # Lowercasing bytes keeps every offset, which `str.lower` doesn't.
    lowered = text.encode("ascii", errors="replace").lower()
    for part in TELLING_PARTS:
        end = 0
        while (at := lowered.find(part, end)) >= 0:
            rest = _NAME_END.match(text, at + len(part))
            assert rest
            end, lead = rest.end(), text[max(at - 60, 0) : at]
            start = at - len(lead) + len(lead.rstrip(_NAME_CHARACTERS))
            if found := telling(text[start:end]):
                yield _Name(
                    text[start:end], end, text[max(start - 200, 0) : start].rpartition("\n")[2], found
                )


def _literal(text: str, name: _Name, text_kind: TextKind) -> _Literal | None:
    if name.telling.takes_user and (match := _match(_LAST_ARGUMENT, text, name.end)):
        return _Literal(match, Look.MIXED) if len(match["value"]) >= _SHORTEST_ARGUMENT else None
    if "<" in name.before and re.search(r"(?<!\w)<(?:\w+:)?\Z", name.before):
        if match := _match(_ELEMENT, text, name.end):
            return _Literal(match, name.telling.least)
    elif literal := _follow(text, name, text_kind):
        return _Literal(literal.match, max(literal.least, name.telling.least))
    return None


def _follow(text: str, name: _Name, text_kind: TextKind) -> _Literal | None:
    """Read the tokens after a name, up to the literal that they connect it to."""
    declarator = _match(_DECLARATOR, text, name.end)
    assert declarator
    position, is_quoted = declarator.end(), bool(declarator["quote"])
    least, previous, is_assigned = Look.MIXED, "", False
    for _ in range(_MOST_TOKENS):
        if (token := _match(_TOKEN, text, position)) is None:
            return None
        symbol, following = token["word"] or token["sign"] or "", text[token.end() : token.end() + 4]
        if (symbol or token["value"]).lower() in _VALUE_WORDS and following.lstrip().startswith((":", "=")):
            symbol = "value"
        if "\n" in token["space"] and not _goes_on(previous, symbol, is_quoted):
            return None
        if not symbol:
            is_key = following.lstrip().startswith((":", "=>"))
            is_mention = not previous and (token["quote"] == "`" or not token["space"])
            return None if is_key or is_mention else _Literal(_own_value(token, name), least)
        if symbol not in _BRACKETS and (
            bare := _unquoted(text, token.end("space"), name, previous, text_kind)
        ):
            return _Literal(bare.match, max(least, bare.least))
        if symbol in _ASSIGNMENTS and not (symbol == ":" and re.search(_CONDITION, name.before)):
            if not is_assigned:
                least, is_assigned = Look.MIXED if symbol == "to" else Look.PLAIN, True
        elif symbol == "," and is_quoted and not previous and _is_first_of_pair(name):
            least = _least_for_default(name) if re.search(_GETTER, name.before) else least
        elif (demanded := _least_after(symbol, following, name, least, is_assigned=is_assigned)) is not None:
            least = demanded
        else:
            return None
        position, previous = token.end(), symbol
    return None


def _least_after(symbol: str, following: str, name: _Name, least: Look, *, is_assigned: bool) -> Look | None:
    """Return how secret a literal must look after this token, or None if the token connects nothing."""
    if symbol in _FALLBACKS:
        return _least_for_default(name)
    if symbol == "{":
        return max(least, Look.MIXED)
    if symbol == "value" or symbol in _BRACKETS or symbol in _COMPARISONS:
        return least
    is_call = symbol.lstrip(".").isidentifier() and following.startswith(("(", ".", ":"))
    if is_assigned and (is_call or symbol == "new"):
        # The argument of a call that is no conversion usually says where to find the secret.
        return least if symbol.lower() in _CONVERSIONS else Look.RANDOM
    return None


def _is_first_of_pair(name: _Name) -> bool:
    """Tell a quoted name that is followed by its value from one in a list of names."""
    return name.text.startswith("-") or re.search(_PAIR, name.before) is not None


def _least_for_default(name: _Name) -> Look:
    """A name in capitals is a setting, whose default is as telling as its value."""
    return Look.PLAIN if name.text.rpartition(".")[2].isupper() else Look.MIXED


def _own_value(first: re.Match[str], name: _Name) -> re.Match[str]:
    """In `user, password = "a", "b"`, the name's value is not the first one."""
    match = first
    if re.fullmatch(r"\s*+(?:var )?(?:[\w.]++, )++", name.before):
        for _ in range(name.before.count(",")):
            match = _match(_NEXT_STRING, match.string, match.end()) or match
    return match


def _goes_on(previous: str, symbol: str, is_quoted: bool) -> bool:
    """Say whether a binding continues on the next line, where it has this token."""
    if symbol == "value":
        return True
    if previous == ":":
        return is_quoted
    return symbol in _FALLBACKS or previous in _UNFINISHED


def _continuations(first: re.Match[str], name: _Name) -> Iterator[Finding]:
    """The further pieces of a string that was wrapped onto lines of its own."""
    if "\n" not in first.string[name.end : first.end()] or not first.groupdict().get("quote"):
        return
    position = first.end()
    for _ in range(_MOST_CONTINUATIONS):
        if (piece := _match(_CONTINUATION, first.string, position)) is None or not piece["value"]:
            return
        yield Finding(*piece.span("value"), name.telling.kind)
        position = piece.end()


def _unquoted(text: str, start: int, name: _Name, previous: str, text_kind: TextKind) -> _Literal | None:
    """Match a value without quotes, unless it is more likely to be code or prose."""
    opens_line = name.before.strip() in _LINE_OPENERS
    is_beside = not previous and text[name.end : start].isspace()
    if is_beside:
        # Only a flag, or a directive that has its line to itself, takes a value without an operator.
        if not (name.text.startswith("--") or opens_line) or text[start] in "=:?|":
            return None
    elif previous not in _BEFORE_UNQUOTED:
        return None
    is_code = text_kind in ("source", "translations") or name.text.startswith(("self.", "this."))
    if is_code and not _in_string_or_comment(name.before):
        return None
    is_setting = text_kind == "settings" and (opens_line or "\n" in text[name.end : start])
    scheme = _match(_SCHEME, text, start)
    start = scheme.end() if scheme else start
    if not (match := (_match(_SETTING, text, start) if is_setting else None) or _match(_WORD, text, start)):
        return None
    value, after = match["value"], text[match.end() : match.end() + 80].partition("\n")[0].strip()
    if re.fullmatch(_EXPRESSION, value) or (len(value) < 14 and re.fullmatch(_TYPE_NAME, value)):
        return None
    fills_line = (opens_line or is_setting) and after[:1] in ("", "#")
    if is_beside:
        return _Literal(match, Look.MIXED) if fills_line or name.text.startswith("--") else None
    if value.endswith(":") or (value.isidentifier() and after[:1] in (",", ")", "=")):
        return None
    is_variable = name.text.isupper() and previous in ("=", ":-") and text[start - 1] != " "
    is_certain = is_variable or (fills_line and text_kind in ("settings", "plain"))
    return _Literal(match, Look.PLAIN if is_certain else Look.MIXED)


def _in_string_or_comment(before: str) -> bool:
    """Say whether the line so far has opened a string or a comment, where a secret needs no quotes."""
    outside = re.sub(r"""(["'`])(?:\\.|(?!\1)[^\\])*+\1""", "", before)
    return re.search(r"""["'`]|(?:^|\s)(?:#\s|//|/\*)|^\s*\* """, outside) is not None
