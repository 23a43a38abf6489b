"""Finding values that are secret because of the name that they are assigned to, as in `password = "..."`."""

import re
from collections.abc import Iterator

from palace.workspace.secrets.names import TextKind, could_be_secret, kind_of
from palace.workspace.secrets.shapes import Finding

LINES_OF_CONTEXT = 12
"""Nothing here looks further back from a value than this, or at any later line."""

# Matching starts at the name's telling word, so that most of a file is passed over quickly.
_NAME_END = r"(?:pass|pwd|secret|token|key|credential)[a-z0-9_]{0,40}+(?![a-z0-9_])"
_NAME_BEFORE = r"[\w.-]*\Z"
_NEXT_LINE = r"[ \t\r]*+\n[ \t]*+"
_GAP = r"[ \t\r]*+\n?[ \t]*+"
_QUOTED = r"""[bru]?(?P<quote>["'`])(?P<value>(?:\\.|(?!(?P=quote))[^\\\n]){1,512}+)(?P=quote)"""
_OPERATOR = (
    r"""["']?\]?(?:[ \t]*+:[ \t]*+[\w&|\[\] ]{1,30}+(?==[^=>])|[ \t]string)?"""
    r"""(?P<operator>[ \t]*+(?::=|=>|=(?!=)|:(?!:))[ \t]*+)"""
)
_BARE = _OPERATOR + r"""(?P<value>[^\s"'`,;&()\[\]{}<>\\]{1,512}+)(?![(\[{<"'])"""
# A setting that has its line to itself runs to the line's end, punctuation and all.
_REST = r"""(?P<value>[^\s"'`&*!|>$<\[{(]%s{0,511}[^\s,;])(?=[,;]?(?:[ \t]++#|[ \t\r]*+(?:\n|\Z)))"""
_REST_OF_SETTING, _REST_OF_LINE = _REST % r"\S", _REST % r"""[^\s"'`()\[\]{}<>]"""
_LINE_OPENERS = ("", "-", "#", "export", "ENV", "ARG")
_PAIR = rf"""["']?,?{_GAP}["']?[Vv]alue["']?[ \t]*+[:=][ \t]*+"""
_PAIR_LEAD = r"""(?i:name|key)["']?[ \t]*[:=][ \t]*["']?\Z"""
_TAG_LEAD = r"<(?:\w+:)?\Z"
_GETTER = rf"""(?i:env\w*(?:\.\w+)?|property|define)\({_GAP}["']\Z"""
_ANY_GETTER = rf"""(?i:get|fetch|config|setdefault)\w*\({_GAP}["']\Z"""
_DEFAULT = rf"""["'],{_GAP}(?:default(?:_?[Vv]alue)?[ ]?[=:][ ]?)?{_QUOTED}"""
_FALLBACK = rf"""["']?[\])]?{_GAP}(?:\|\|=?|\?\?=?|\?:|or\b|\.unwrap_or\(){_GAP}{_QUOTED}"""
# What follows the name, what must come before it, and whether it must be in capitals.
_LITERALS = (
    (_OPERATOR + _QUOTED, "", False),
    (rf"{_OPERATOR}[(\\]?{_GAP}{_QUOTED}", r"(?m:^)(?![ \t]*(?:if|elif|while|case|class) ).*\Z", False),
    (rf"""["']?:[ \t]++[|>][-+]?{_NEXT_LINE}(?P<value>\S{{1,512}}+)(?![ \t]*+\S)""", "", False),
    (_DEFAULT, _GETTER, False),
    (_DEFAULT, _ANY_GETTER, True),
    (_FALLBACK, r"(?i:env)\w*(?:\.get)?\W{1,2}\Z", False),
    (_FALLBACK, "", True),
    (r":-(?P<value>[^\s{}]{1,512}+)\}", r"\$\{\Z", False),
    (_PAIR + _QUOTED, _PAIR_LEAD, False),
    (rf"""["']?{_NEXT_LINE}value:[ \t]++{_REST_OF_SETTING}""", _PAIR_LEAD, False),
    (r"(?: [^<>\n]{0,80}+)?>[ \t]*+(?P<value>[^<\n]{0,511}[^<\s])[ \t]*+</", _TAG_LEAD, False),
    (rf">{_NEXT_LINE}(?P<value>[^<\s]{{1,512}}+)(?![ \t]*+\S)", rf"(?m:^)[ \t]*{_TAG_LEAD}", False),
    (r"><!\[CDATA\[(?P<value>[^\n]{1,512}?)\]\]>", _TAG_LEAD, False),
)
_CONTINUATION = rf"[ \t]*+[+\\]?{_NEXT_LINE}\+?[ \t]*+{_QUOTED}(?![ \t]*+[:=])"
_MOST_CONTINUATIONS = 8
_EXPRESSION = r"[-*!@:$]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+[!?:.]?"
_TYPE_NAME = (
    r"(?i)str(?:ing)?|bytes|bool(?:ean)?|number|any|unknown|required|optional|[a-z]*(?:8|16|32|64)\D*"
)


def assigned_secrets(text: str, text_kind: TextKind) -> Iterator[Finding]:
    # Lowercasing bytes keeps every offset, which `str.lower` doesn't.
    lowered = text.encode("ascii", errors="replace").lower().decode()
    for word in re.finditer(_NAME_END, lowered):
        before = text[max(word.start() - 200, 0) : word.end()]
        name = re.findall(_NAME_BEFORE, before[-100:])[0]
        if (kind := kind_of(name)) is None:
            continue
        before = before.removesuffix(name)
        match = _literal(text, word.end(), name, before) or _bare(text, word.end(), name, before, text_kind)
        if match and could_be_secret(match["value"], name, kind):
            yield Finding(*match.span("value"), kind)
            yield from _continuations(match, kind)


def _literal(text: str, position: int, name: str, before: str) -> re.Match[str] | None:
    for pattern, lead, needs_capitals in _LITERALS:
        match = re.compile(pattern).match(text, position)
        if match and (name.rpartition(".")[2].isupper() or not needs_capitals) and re.search(lead, before):
            return match
    return None


def _continuations(first: re.Match[str], kind: str) -> Iterator[Finding]:
    """The further pieces of a string that was wrapped onto lines of its own."""
    if "\n" not in first[0] or "quote" not in first.re.groupindex:
        return
    position = first.end()
    for _ in range(_MOST_CONTINUATIONS):
        if (piece := re.compile(_CONTINUATION).match(first.string, position)) is None:
            return
        yield Finding(*piece.span("value"), kind)
        position = piece.end()


def _bare(text: str, position: int, name: str, before: str, text_kind: TextKind) -> re.Match[str] | None:
    """Match an unquoted value after the name, unless it is more likely to be code than a literal."""
    before = before.rpartition("\n")[2]
    if text_kind != "source" and before.strip() in _LINE_OPENERS:
        rest = _REST_OF_SETTING if text_kind == "settings" else _REST_OF_LINE
        match = re.compile(_OPERATOR + rest).match(text, position) or re.compile(_BARE).match(text, position)
    else:
        match = re.compile(_BARE).match(text, position)
    if match is None:
        return None
    if (text_kind == "source" or name.startswith(("self.", "this."))) and not _in_string_or_comment(before):
        return None
    return match if _is_literal(match, name, before, in_code=text_kind in ("source", "like code")) else None


def _in_string_or_comment(before: str) -> bool:
    """Say whether the line so far has opened a string or a comment, where a secret needs no quotes."""
    outside = re.sub(r"""(["'`])(?:\\.|(?!\1)[^\\])*+\1""", "", before)
    return re.search(r"""["'`]|(?:^|\s)(?:#\s|//|/\*)|^\s*\* """, outside) is not None


def _is_literal(match: re.Match[str], name: str, before: str, *, in_code: bool) -> bool:
    value, operator = match["value"], match["operator"]
    after = match.string[match.end() : match.end() + 80].partition("\n")[0].strip()
    fills_line = before.strip() in _LINE_OPENERS and after[:1] in ("", "#")
    if re.fullmatch(_TYPE_NAME, value) and len(value) < 14:
        return False
    if re.fullmatch(_EXPRESSION, value):
        if not value.isidentifier() and in_code:
            return False
        if fills_line and not in_code:
            return value.isidentifier() or bool(re.search(r"\d|!", value))
        is_shell = operator == "=" and name.isupper() and not value.isupper() and after[:1] not in (",", ")")
        return is_shell or (_has_digits(value) and after[:1] not in (",", ")", "}", "="))
    return (fills_line and not in_code) or _has_digits(value) or (fills_line and name.isupper())


def _has_digits(value: str) -> bool:
    return len(value) >= 6 and re.search(r"\d", value) is not None and not re.fullmatch(r"[a-z]+_\w+", value)
