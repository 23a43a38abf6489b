"""Code as it was when a note was written, and where it is now."""

from typing import Literal

import msgspec

from palace.memory.anchors.clues import clues_of
from palace.memory.records import ABOUT, Link

State = Literal["current", "changed", "gone", "none"]


class Twin(msgspec.Struct, frozen=True, array_like=True):
    """Other code that already looked like the anchored code, and so is not where that went."""

    path: str
    symbol: str
    hash: str
    score: float = 1.0
    """How alike the two were."""


class Anchor(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    """Never rewritten. Every field after `hash` may be missing, as in a teammate's note."""

    path: str
    symbol: str = ""
    hash: str = ""
    """The fingerprint, or the raw hash of a file that isn't read. Empty if the file didn't exist yet."""
    file_hash: str = ""
    size: int = 0
    """In bytes, of a file that isn't read."""
    line: int = 0
    kind: str = ""
    signature: str = ""
    scheme: str = ""
    nameless_hash: str = ""
    text_hash: str = ""
    snapshot: str = ""
    """The start of its text, with secrets masked."""
    sample: tuple[int, ...] = ()
    """Only if the snapshot is cut short: a sample of the whole text's shingles."""
    twins: tuple[Twin, ...] = ()
    crowded: bool = False
    """It had more twins than are kept."""

    @property
    def name(self) -> str:
        return name_of(self.path, self.symbol)

    @property
    def is_raw(self) -> bool:
        return bool(self.hash) and self.hash == self.file_hash

    def to_link(self, source_id: str) -> Link:
        detail = msgspec.json.decode(msgspec.json.encode(self))
        return Link(
            source=source_id,
            relation=ABOUT,
            target=detail.pop("path"),
            symbol=detail.pop("symbol", ""),
            hash=detail.pop("hash", ""),
            detail=detail,
            clues=clues_of(self.name, self.snapshot, self.file_hash if self.is_raw else "")
            if self.hash
            else [],
        )

    @classmethod
    def from_link(cls, link: Link) -> "Anchor":
        essentials = {"path": link.target, "symbol": link.symbol, "hash": link.hash}
        try:
            return msgspec.convert(link.detail | essentials, cls)
        except msgspec.ValidationError:  # details may come from an export that someone edited
            return msgspec.convert(essentials, cls)


class Location(msgspec.Struct, frozen=True):
    state: State
    path: str
    symbol: str = ""
    line: int = 0
    """0 for a whole file, and for code that is gone."""
    change: str = ""


def name_of(path: str, symbol: str) -> str:
    return symbol.rpartition(".")[2] if symbol else path.rpartition("/")[2]
