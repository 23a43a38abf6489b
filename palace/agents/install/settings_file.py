"""Reading another program's settings file as text, and writing it back in the same encoding."""

import codecs
import os
import re
from dataclasses import dataclass
from pathlib import Path

from palace.agents.install.clients import is_personal, locate
from palace.errors import PalaceError
from palace.workspace.files.decoding import detect_encoding

_MOST_BYTES = 5_000_000


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    """With links followed, so that writing keeps them."""
    exists: bool
    text: str = ""
    encoding: str = "utf-8"
    mark: str = ""
    """The byte order mark, if the file has one that its codec doesn't write by itself."""

    @classmethod
    def read(cls, root: Path, spelling: str) -> "SettingsFile":
        path = real_path(root, spelling)
        if not is_personal(spelling) and not _is_in_working_tree(root, path):
            raise PalaceError(
                "A symlink leads it out of the project's files. Replace the link with a real file or folder."
            )
        try:
            if not os.path.lexists(path):
                return cls(path, exists=False)
            if not path.is_file() or path.stat().st_size > _MOST_BYTES:
                raise PalaceError("It is not a regular file of at most 5 MB. Move it aside.")
            data = path.read_bytes()
            file = cls._of(path, data)
            if "\0" in file.text or file.encoded(file.text) != data:
                raise UnicodeError
        except OSError as error:
            raise PalaceError(f"It can't be read: {error.strerror}. Check its permissions.") from error
        except UnicodeError as error:
            raise PalaceError("It is not text in a known encoding. Save it as UTF-8.") from error
        return file

    @classmethod
    def _of(cls, path: Path, data: bytes) -> "SettingsFile":
        if (encoding := detect_encoding(data)) is None:
            raise UnicodeError
        # These codecs read either byte order, but write only the machine's own.
        if encoding in ("utf-16", "utf-32"):
            encoding += "-le" if data.startswith(codecs.BOM_LE) else "-be"
        # What Palace adds is ASCII, so even a wrong guess at a code page gives the other bytes back.
        text = data.decode(encoding, "surrogateescape")
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        return cls(path, True, text.removeprefix(mark), encoding, mark)

    def encoded(self, text: str) -> bytes:
        return (self.mark + text).encode(self.encoding, "surrogateescape")


def real_path(root: Path, spelling: str) -> Path:
    return Path(os.path.realpath(locate(root, spelling)))


def shown_path(root: Path, spelling: str) -> str:
    return printable(str(locate(root, spelling))) if is_personal(spelling) else spelling


def printable(text: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def line_end(text: str) -> str:
    found = re.search(r"\r\n|\n|\r", text)
    return found[0] if found else "\n"


def _is_in_working_tree(root: Path, path: Path) -> bool:
    return path.is_relative_to(root) and ".git" not in (part.lower() for part in path.relative_to(root).parts)
