"""Credentials that their own shape gives away.

Patterns stay strings until a cheap test calls for them, and are bounded or possessive to run in linear time.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Finding(NamedTuple):
    start: int
    end: int
    kind: str


# Kind, substrings of which one must occur, pattern. Where there is a group, only that is secret.
_TOKENS = (
    ("AWS access key", ("AKIA", "ASIA"), r"A[KS]IA[A-Z0-9]{16}\b"),
    ("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{30,}+"),
    ("GitHub token", ("github_pat_",), r"github_pat_\w{30,}+"),
    ("Palace token", ("palace_",), r"palace_[0-9a-f]{48}\b"),
    ("GitLab token", ("glpat-",), r"glpat-[\w-]{20,}+"),
    ("Slack token", ("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-\d[\w-]{10,}+"),
    ("Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{20,}+)"),
    ("Stripe key", ("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}+"),
    ("API key", ("sk-",), r"sk-(?=[\w-]{0,60}[A-Za-z0-9]{20}|ant-|proj-)[\w-]{20,}+"),
    ("Google API key", ("AIza", "GOCSPX-"), r"(?:AIza|GOCSPX-)[\w-]{28,}+"),
    ("npm token", ("npm_",), r"npm_[A-Za-z0-9]{36,}+"),
    ("PyPI token", ("pypi-Ag",), r"pypi-Ag[\w-]{40,}+"),
    ("Hugging Face token", ("hf_",), r"hf_[A-Za-z0-9]{30,}+"),
    ("SendGrid key", ("SG.",), r"SG\.[\w-]{20,30}+\.[\w-]{30,}+"),
    ("JSON web token", ("eyJ",), r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}+"),
    ("authorization header", ("Bearer ",), r"Bearer (?=[\w.+/-]{0,40}\d)([\w.+/-]{20,}+=*+)"),
    ("authorization header", ("Basic ",), r"[Aa]uthorization\W{1,8}Basic ([A-Za-z0-9+/]{12,}+=*+)"),
    ("password", ("curl ",), r"""curl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[\w.@-]++:([^\s"'`$<{]{4,}+)"""),
    ("password", ("mysql",), r"""mysql\w*+ [^\n]{0,200}?(?<= )-p["']?([^\s"'`$<{]{4,}+)"""),
)
_NEEDLES = [needle for _, needles, _ in _TOKENS for needle in needles]
_URL_PASSWORD = r"""://[^\s:/"'<>]{0,128}+:([^\s/"'<>]{1,256})@[\w\[${%]"""
_PLACEHOLDER = (
    r"(?i)\$\{.*|\$\(.*|\$[a-z_]+|#?\{.*\}|.*\{\{.*|.*\{[\w.]*\}.*|<.*>|\[.*\]|%\(.*|%[sv]|%\w+%|\W*|x+"
    r"|pass|passwd|password|pwd?|secret|token|none|null|nil|true|false|undefined|example|dummy|test|redacted"
    r"|changeme|change[-_ ]me|your[-_ ].*|.*\.\.\."
)
_KEY_MARKER = r"-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY_BODY = r"[A-Za-z0-9+/]{20}"
_KEY_FILLER = r"\W*+(?:(?:Proc-Type|DEK-Info|Version|Comment):.*|(?:b[\"'])?[A-Za-z0-9+/=]*+(?:\\[nr]|\W)*+)"
_KEY_PIECE = r"\\[nr]|([A-Za-z0-9+/=]{4,}+)"


def is_placeholder(value: str) -> bool:
    """Say whether a value is a template's slot, such as `${TOKEN}`, or a stand-in such as `changeme`."""
    return len(value) <= 256 and re.fullmatch(_PLACEHOLDER, value) is not None


def known_tokens(text: str) -> Iterator[Finding]:
    present = {needle for needle in _NEEDLES if needle in text}
    for kind, needles, pattern in _TOKENS if present else ():
        if not present.isdisjoint(needles):
            for match in re.finditer(rf"(?<![A-Za-z0-9_-]){pattern}", text):
                is_blank = len(set(match[0][-16:])) == 1 and match[0].endswith(("x", "X"))
                if not is_blank and not is_placeholder(match[match.lastindex or 0]):
                    yield Finding(*match.span(match.lastindex or 0), kind)


def url_passwords(text: str) -> Iterator[Finding]:
    if "://" in text:
        for match in re.finditer(_URL_PASSWORD, text):
            if not is_placeholder(match[1]):
                yield Finding(*match.span(1), "password in a URL")


def private_keys(text: str) -> Iterator[Finding]:
    """The key material after each BEGIN marker, line by line, whether bare, quoted or cut short."""
    if "PRIVATE KEY" not in text:
        return
    markers = list(re.finditer(_KEY_MARKER, text))
    limits = [marker.start() for marker in markers[1:]] + [len(text)]
    for marker, limit in zip(markers, limits, strict=False):
        if marker[1] != "BEGIN":
            continue
        body = _key_body(text[marker.end() : limit])
        # Code that only looks for the marker has no key after it.
        if re.search(_KEY_BODY, body):
            for piece in re.finditer(_KEY_PIECE, body):
                if piece[1]:
                    yield Finding(marker.end() + piece.start(), marker.end() + piece.end(), "private key")


def _key_body(text: str) -> str:
    first, *rest = text.split("\n")
    lines = [first]
    for line in rest:
        if not (re.search(_KEY_BODY, line) or re.fullmatch(_KEY_FILLER, line)):
            break
        lines.append(line)
    return "\n".join(lines)
