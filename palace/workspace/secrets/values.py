"""Judging a literal by its own look. The weaker its tie to a telling name, the more secret it must look."""

import re
from enum import IntEnum

from palace.workspace.secrets.shapes import is_placeholder

WORDS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"


class Look(IntEnum):
    ORDINARY = 0
    """A label, a path, a template, a rule or the name of something."""
    PLAIN = 1
    """Such as `swordfish` or `dev_pass_1`, which could as well be a name."""
    MIXED = 2
    """Such as `hunter22` or `Pa$$word`."""
    LONG = 3
    """Mixed, and as long as an issued token."""
    RANDOM = 4


_JUDGED_CHARACTERS = 120
_PROSE_WORDS = {"is", "be", "not", "the", "to", "a", "an", "of", "for", "your", "or", "no", "in", "with"}
_SETTING_WORDS = {
    *("required", "optional", "nullable", "string", "text", "hidden", "include", "omit", "same", "default"),
    *("enabled", "disabled", "write", "read", "inherit", "auto", "invalid", "missing", "unknown", "empty"),
}
_TELLING_WORDS = {"password", "passwd", "passphrase", "secret", "token", "key", "credentials"}
_NOT_A_SECRET = "|".join(
    (
        r"[~^<>=v]*\d+\.\d+[\w.-]*",  # a version
        r"[a-z_]+(?::[\w,.]*)?(?:\|[a-z_]+(?::[^|]*)?)+|[a-z_]+:\d+",  # rules of validation
        r"[A-Z][A-Z0-9]*(?:_[A-Z]+\d*)+",  # the name of a constant
        r"(?:\.{1,2}|~)/.*|.*://.*|[\w./-]+\.[a-z]{2,5}|[A-Za-z]:\\.*",  # a path, an address or a host
        r"[\s+,.);^\[<].*|.*(?:\$[{(]|#\{|%[sdvq(]\W|\\[dsw][+*{]).*",  # code, a template or a pattern
    )
)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(WORDS, name)]


def look_of(value: str, name: str, *, is_variable: bool = False) -> Look:
    """Judge a value that is bound to this name, which is a variable or else a key or a parameter."""
    if len(value) < 4 or is_placeholder(value) or _is_path(value):
        return Look.ORDINARY
    value = value[:_JUDGED_CHARACTERS]
    if " " not in value and "://" not in value and _is_random(value):
        return Look.RANDOM
    if re.fullmatch(_NOT_A_SECRET, value):
        return Look.ORDINARY
    if re.fullmatch(r"[A-Za-z]{8,}", value) and len(value) < 2.2 * len(words_of(value)):
        return Look.MIXED  # Its letter case changes too often for it to be words.
    if " " in value or not re.search(r"\d|.[!@#$%^&*]", value):
        return Look.PLAIN if _is_passphrase(value, name, is_variable) else Look.ORDINARY
    if re.fullmatch(r"[A-Za-z]\w*(?:[./:]+[A-Za-z][\w-]*)+", value) or not value.isascii():
        return Look.PLAIN if re.search(r"\d\d", value) and value.isascii() else Look.ORDINARY
    if re.fullmatch(r"[A-Za-z_-]+[12]", value) and set(words_of(value)) <= {*words_of(name), "new", "old"}:
        return Look.ORDINARY  # The second field of a form.
    if len(value) < 6 or re.fullmatch(r"[\d.-]+|[a-z][a-z0-9]*(?:[_-][a-z]*\d{0,3}[a-z]*)+", value):
        return Look.PLAIN
    return Look.LONG if len(value) >= 12 and re.search(r"\d[A-Za-z]|\d{4}", value) else Look.MIXED


def _is_passphrase(value: str, name: str, is_variable: bool) -> bool:
    """Words that have nothing to do with the name. Under a key, a capital starts a label."""
    words = set(words_of(value))
    is_setting = name.isupper() and "_" in name and not value.isupper()
    spelling = r"[A-Za-z]+" if is_setting or (is_variable and not value.isupper()) else r"[a-z]+"
    return (
        re.fullmatch(rf"{spelling}(?:-{spelling})*|[a-z0-9]+(?: [a-z0-9]+){{2,}}", value) is not None
        and words.isdisjoint(_PROSE_WORDS | _SETTING_WORDS | _TELLING_WORDS)
        and words.isdisjoint(words_of(name))
        and value != "".join(words_of(name))
    )


def _is_path(value: str) -> bool:
    if not value.startswith("/"):
        return False
    # One base64 value in 64 starts with a slash too.
    is_base64 = re.fullmatch(r"(?=.*[A-Z])[A-Za-z0-9+/]{16,}=*", value) is not None
    return not is_base64 or re.match(r"/[A-Za-z][a-z]{2,}/", value) is not None


def _is_random(value: str) -> bool:
    """Say whether a value is a UUID, or has a long run that keeps mixing digits and letter cases."""
    if re.fullmatch(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value):
        return True
    return any(
        len(stretch) < (2.7 if stretch.isalpha() else 3.3) * len(re.findall(rf"\d+|{WORDS}", stretch))
        for stretch in re.findall(r"[A-Za-z0-9+/]{12,}", value)
    )
