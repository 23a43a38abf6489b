"""What a commit's message says, without the trailers, templates and repetitions around it."""

import re
import textwrap
from typing import Literal

import msgspec

from palace.workspace.secrets.masking import mask_secrets

Kind = Literal["fix", "revert", "change"]

MAX_SUBJECT, MAX_BODY = 160, 320
MAX_READ = 20_000
"""How many characters of a message are looked at."""
FIX_WORDS = "fix fixes fixed fixing bugfix hotfix bug regression crash"
REVERT_WORDS = "revert reverts reverted reverting rollback"

_FIX = re.compile(rf"(?<![\w/-])(?:{'|'.join(FIX_WORDS.split())})\b", re.IGNORECASE)
_REVERT = re.compile(rf"(?:^|: |\] )(?:partial(?:ly)? )?(?:{'|'.join(REVERT_WORDS.split())})\b", re.I)
_OTHER_TYPE = re.compile(r"(?:feat|docs?|style|tests?|chore|ci|build|refactor|ref)(?:\(.*?\))?!?:", re.I)
_COSMETIC = re.compile(
    r"\b(?:typos?|spelling|grammar|docs?|docstrings?|documentation|lint\w*|whitespace|formatting|code style"
    r"|pep ?8|type hints?|typing|mypy|pyright|review comments?)\b"
    r"|\bfix\w*:? (?:the |some )?(?:format|style|comments?|tests?)[\W\d]*$",
    re.IGNORECASE,
)
_CAUSE = re.compile(
    r"\b(?:because|since|otherwise|so that|instead of|rather than|due to|caus\w+|avoid\w*|prevent\w*"
    r"|mitigat\w+|br(?:eak|oke)\w*|fail\w*|crash\w*|panic\w*|leak\w*|race|deadlock\w*|regress\w+"
    r"|when|must|cannot|\w+n't)\b",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|^```.*?(?:^```|\Z)", re.DOTALL | re.MULTILINE)
_BULLET = re.compile(r"[*+-] +")
_NOISE = re.compile(
    r"""(?:[a-z]+(?:-[a-z]+)+|cc|refs?|link|bug):\ .*  # a trailer
    | (?:(?:clos|fix|resolv|ref|see|relat)\w*(?:\ to)?:?\ +)?(?:(?:[\w./-]*+\#\d++|https?://\S++)[\ ,.]*+)+
    | \(cherry\ picked\ from\ .* | this\ reverts\ commit\ \w+\.? | conflicts:
    | \#+\s.* | \*\*.*\*\*:? | \[[\ x]\].* | \W*  # a template's heading, check box or rule
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SHORTEST_STEP = 5
"""A squashed commit lists its steps. One with fewer words than this, such as "update tests", says nothing."""


class Message(msgspec.Struct, array_like=True):
    subject: str
    body: str
    kind: Kind

    @property
    def has_reason(self) -> bool:
        """A fix must name a cause or an effect. A revert may instead say what was tried, in a few words."""
        if self.kind == "revert" and (self.body or len(re.findall(r"[^\W\d]+", self.subject)) > 4):
            return True
        return self.kind != "change" and bool(self.reason or _CAUSE.search(self.subject))

    @property
    def reason(self) -> str:
        """The first sentence of the body that names a cause or an effect."""
        return next(filter(_CAUSE.search, re.split(r"(?<=[.!?;]) ", self.body)), "").rstrip(";")


def message_of(text: str) -> Message:
    # Secrets are masked first, because a part of one would no longer be recognised.
    subject, _, body = mask_secrets(text[:MAX_READ]).strip().partition("\n")
    subject = subject.strip()[: 2 * MAX_SUBJECT]
    return Message(
        shortened(subject, MAX_SUBJECT), shortened(_prose(body, subject), MAX_BODY), _kind(subject)
    )


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else textwrap.wrap(text[: 2 * width], width - 1)[0] + "…"


def _kind(subject: str) -> Kind:
    if _REVERT.search(subject):
        return "revert"
    is_fix = _FIX.search(subject) and not _OTHER_TYPE.match(subject) and not _COSMETIC.search(subject)
    return "fix" if is_fix else "change"


def _prose(body: str, subject: str) -> str:
    kept: list[str] = []
    for paragraph in re.split(r"\n\s*\n|\n(?=\s*[*+-] )", _HIDDEN.sub("", body)):
        lines = [line.strip() for line in paragraph.strip().split("\n")]
        if is_step := _BULLET.match(lines[0]):
            lines[0] = lines[0][is_step.end() :]
        words = " ".join(line for line in lines if not _NOISE.fullmatch(line[:200])).split()
        text = " ".join(words)
        is_chore = is_step and (len(words) < _SHORTEST_STEP or _OTHER_TYPE.match(text))
        if text.lower().rstrip(".") not in subject.lower() and not is_chore:
            kept.append(text if text[-1] in ".!?:;" else f"{text};")
    return " ".join(dict.fromkeys(kept)).rstrip(";")
