"""Literals that are secret because of the name that they are given."""

import re
from collections.abc import Iterator

from palace.workspace.secret_shapes import Finding, is_placeholder

# Matching starts at the name's last word, so that most of a file is passed over quickly.
_LAST_WORD = r"(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|credentials?)\d?(?![a-z0-9_])"
_ASSIGNMENT = (
    r"""["']?\]?(?:[ \t]*+:[ \t]*+[\w&|\[\] ]{1,30}+(?==[^=>])|[ \t]string)?"""
    r"""(?P<operator>[ \t]*+(?::=|=>|=(?!=)|:(?!:))[ \t]*+)"""
    r"""(?:[bru]?(?P<quote>["'`])(?P<quoted>(?:\\.|(?!(?P=quote))[^\\\n]){1,512}+)(?P=quote)"""
    r"""|(?P<bare>[^\s"'`,;&()\[\]{}<>\\]{1,512}+)(?![(\[{<"']))"""
)
_NAME_BEFORE = r"[\w.-]*\Z"
_WORDS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"
_CODE = (
    r"(?m)^[ \t]*+(?:(?:def|class|import|function|func|fn|const|let|var|return|package|public|interface) "
    r"|from \S++ import )|\)[;:]$"
)
_EXPRESSION = r"[-*!@:$]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+[!?:.]?"
_TYPE_NAME = (
    r"(?i)str(?:ing)?|bytes|bool(?:ean)?|number|any|unknown|required|optional|[a-z]*(?:8|16|32|64)\D*"
)

_KEY_QUALIFIERS = {"api", "secret", "access", "private", "signing", "encryption", "auth", "master", "account"}
_TOKEN_QUALIFIERS = {"api", "auth", "access", "refresh", "bearer", "secret", "bot", "github", "slack"}
_PASS_QUALIFIERS = {"db", "database", "smtp", "mail", "user", "admin", "root", "redis", "mysql", "ftp"}
_FIELD_WORDS = {"new", "old", "current", "confirm", "user", "id", "x", "http", "field", "raw", "the", "a"}


def looks_like_code(text: str) -> bool:
    """In a program a bare word is a variable; in a config file it is the value itself."""
    return re.search(_CODE, text) is not None


def assigned_secrets(text: str, *, in_code: bool) -> Iterator[Finding]:
    # Lowercasing bytes keeps every offset, which `str.lower` doesn't.
    lowered = text.encode("ascii", errors="replace").lower().decode()
    for word in re.finditer(_LAST_WORD, lowered):
        match = re.compile(_ASSIGNMENT).match(text, word.end())
        if match is None:
            continue
        before = text[max(word.start() - 60, 0) : word.end()].rpartition("\n")[2]
        name = re.findall(_NAME_BEFORE, before)[0]
        kind = _kind_of(_words(name))
        group = "quoted" if match["quote"] else "bare"
        if kind is None or not _could_be_secret(match[group], name, kind):
            continue
        if match["quote"] or _is_bare_literal(match, name, before.removesuffix(name), in_code=in_code):
            yield Finding(*match.span(group), kind)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(_WORDS, name)]


def _kind_of(words: list[str]) -> str | None:
    *_, previous, last = ["", "", *(words[:-1] if words[-1:] == ["base"] else words)]
    if last.endswith(("password", "passwd", "passphrase")):
        return "password"
    if last in ("pass", "pwd"):
        return "password" if previous in _PASS_QUALIFIERS else "token"
    if last.endswith("secret"):
        return "secret"
    if last.endswith("key"):
        return "secret key" if (last.removesuffix("key") or previous) in _KEY_QUALIFIERS else None
    if last.endswith("token"):
        return "access token" if (last.removesuffix("token") or previous) in _TOKEN_QUALIFIERS else "token"
    return "token" if last.startswith("credential") else None


def _could_be_secret(value: str, name: str, kind: str) -> bool:
    if len(value) < 4 or is_placeholder(value) or value.startswith(("/", "./", "~/")) or "://" in value:
        return False
    if re.fullmatch(r"[~^<>=v]*\d+\.\d+\.[\w.-]+", value):
        return False  # The version of a package whose name ends in a secret word.
    words, name_words = set(_words(value)), set(_words(name))
    if " " in value:  # A passphrase, unless it reads like a label or a message.
        return (
            kind == "password"
            and re.fullmatch(r"[a-z0-9]+(?: [a-z0-9]+){2,}", value) is not None
            and (words.isdisjoint(name_words | {"is", "be", "not", "the", "to"}))
        )
    if re.fullmatch(r"[A-Za-z_.-]+[12]?", value) and words <= name_words | _FIELD_WORDS:
        return False  # The name of a field or a header.
    if re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+|[a-z_]+(?:\.[A-Za-z_]+){2,}", value):
        return False  # The name of an environment variable or of a class.
    if kind == "token":  # Lexers have tokens too, so this one must look random.
        return len(value) >= 12 and bool(re.search(r"\d[A-Za-z]|\d{4}|^[A-Za-z]{24,}$", value))
    return kind == "password" or len(value) >= 6


def _is_bare_literal(match: re.Match[str], name: str, before: str, *, in_code: bool) -> bool:
    value, operator = match["bare"], match["operator"]
    after = match.string[match.end() : match.end() + 80].partition("\n")[0].strip()
    fills_line = before.strip() in ("", "-", "#", "export", "ENV", "ARG") and after[:1] in ("", "#")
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
