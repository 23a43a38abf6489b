"""Bytes to text, whatever the editor that saved them."""

import codecs
import re

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE_BYTES = 8192
# Bell, backspace, escape and the like occur in text; these don't.
_CONTROL_BYTES = bytes([*range(7), *range(14, 26), *range(28, 32)])
_COOKIE = rb"""(?:[^\n]*\n)?[ \t]*(?:#|//|/\*|<\?xml|--|;|%)[^\n]*?coding[ \t]*[:=][ \t]*["']?([-\w.]+)"""
# A cookie may name any codec, and some rewrite ASCII or take quadratic time.
_LEGACY_CODECS = ("cp", "iso8859", "euc", "gb", "big5", "shift_jis", "koi8", "mac", "johab", "tis")


def decode(data: bytes) -> str | None:
    """Text without a byte order mark, whose lines end in "\\n". None for binary data."""
    text = _decode(data)
    if text is None or "\r" not in text:
        return text
    # A stray CR among LFs is not a line end to git, compilers or grep, so it isn't one here.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def _decode(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return _unless_binary(data[len(mark) :].decode(encoding, errors="replace"))
    if b"\0" in data[:_SAMPLE_BYTES]:
        return _decode_unmarked_utf16(data)
    try:
        return _unless_binary(data.decode())
    except UnicodeDecodeError:
        return _unless_binary(_decode_legacy(data))


def _unless_binary(text: str) -> str | None:
    sample = text[:_SAMPLE_BYTES].encode()
    controls = len(sample) - len(sample.translate(None, _CONTROL_BYTES))
    return None if b"\0" in sample or controls > max(2, len(sample) // 20) else text


def _decode_unmarked_utf16(data: bytes) -> str | None:
    """Source is mostly ASCII, so in UTF-16 every other byte is mostly zero."""
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 4 < len(sample) or min(even, odd) * 10 > max(even, odd):
        return None
    try:
        return _unless_binary(data.decode("utf-16-le" if odd > even else "utf-16-be"))
    except UnicodeDecodeError:
        return None


def _decode_legacy(data: bytes) -> str:
    if cookie := re.match(_COOKIE, data[:512]):
        try:
            encoding = codecs.lookup(cookie[1].decode()).name
            if encoding == "utf-8" or encoding.startswith(_LEGACY_CODECS):
                return data.decode(encoding, errors="replace")
        except LookupError:
            pass
    # UTF-8 with a few damaged bytes would turn to nonsense throughout if read as anything else.
    patched = data.decode(errors="replace")
    damaged = patched.count("\ufffd")
    if len(patched) - len(patched.encode("ascii", errors="ignore")) > 3 * damaged:
        return patched
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("latin-1")
