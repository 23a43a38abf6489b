"""Reads the headers, headings and prose of Markdown, and of the like in reStructuredText and AsciiDoc."""

import re

_HEADER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^[ \t]*([\w-]+)[ \t]*:(.*(?:\n+(?:[ \t]*[-\]#]|[ \t]+(?![ \t]|[\w-]+:)).*)*)", re.M)
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING = re.compile(r"^(?:#{1,6}|={1,6}) +(.+)$|^(\w.*)\n[=~-]{3,}[ \t]*$", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")


def split_header(text: str) -> tuple[dict[str, str], str]:
    """Return the front matter's unparsed values by their keys in lower case, and the text below it.

    Editors accept headers that are not YAML, such as `globs: *.ts,*.tsx`, so a YAML parser would not do.
    """
    text = text.replace("\xa0", " ")
    header = _HEADER.match(text)
    fields = {key.lower(): value.strip() for key, value in _FIELD.findall(header[1])} if header else {}
    return fields, _COMMENT.sub("", text[header.end() :] if header else text).strip()


def scalar(value: str) -> str:
    return plain(value.lstrip(">|-")).strip("\"'")


def without_code_blocks(text: str) -> str:
    return _FENCED.sub("", text)


def sections(text: str) -> list[tuple[str, str]]:
    """Return each heading with the text under it. The first heading is empty, for the text above all."""
    parts = _HEADING.split(without_code_blocks(text))
    headings = [plain(marked or lined) for marked, lined in zip(parts[1::3], parts[2::3], strict=True)]
    return list(zip(["", *headings], parts[::3], strict=True))


def plain(text: str) -> str:
    """Return text as one line, without its links' targets, its emphasis or its code quotes."""
    return " ".join(re.sub(r"\*\*(?![/*])(?<![/*]\*\*)|`", "", _LINK.sub(r"\1", text)).split())
