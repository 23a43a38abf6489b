"""Code as it was when a note was written, and where it is now."""

from typing import Literal

import msgspec

from palace.memory.anchors.clues import clues_of
from palace.memory.records import ABOUT, Link

State = Literal["current", "changed", "gone", "none"]


class Twin(msgspec.Struct, frozen=True, array_like=True):
    """Other code that already looked like the anchored code when the anchor was made.

    If the anchored code is later deleted, a twin must not be mistaken for its new location.
    """

    path: str
    symbol: str
    hash: str
    score: float = 1.0
    """How similar the twin was to the anchored code, from 0 to 1."""


class Anchor(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    """A symbol or a file as it was when a note was written. An anchor does not change when its code moves.

    Every field after `hash` may be missing, because a team note's file holds only the first three.
    """

    path: str
    symbol: str = ""
    hash: str = ""
    """A hash of the code that ignores layout and comments, or of the bytes if Palace doesn't parse the file.

    It is empty if the file did not exist yet.
    """
    file_hash: str = ""
    size: int = 0
    """The size in bytes, kept only for a file that Palace doesn't parse."""
    line: int = 0
    kind: str = ""
    signature: str = ""
    scheme: str = ""
    nameless_hash: str = ""
    text_hash: str = ""
    snapshot: str = ""
    """The start of the code's text, with secrets masked."""
    sample: tuple[int, ...] = ()
    """A sample of the whole text's shingles (see `similarity.py`), kept only if the snapshot was cut short.
    """
    twins: tuple[Twin, ...] = ()
    crowded: bool = False
    """True if the code had more twins than are kept."""

    @property
    def name(self) -> str:
        return name_of(self.path, self.symbol)

    @property
    def is_raw(self) -> bool:
        """Whether the anchor is to a file that can only be compared byte for byte."""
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
    """Where an anchor's code is now, and whether it has changed."""

    state: State
    path: str
    symbol: str = ""
    line: int = 0
    """0 for a whole file, and for code that is gone."""
    change: str = ""


def name_of(path: str, symbol: str) -> str:
    return symbol.rpartition(".")[2] if symbol else path.rpartition("/")[2]
