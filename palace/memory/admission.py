"""The checks that text must pass to be stored: its size, its encoding, and that it holds no credential.

Text that fails is refused whole. It is never cut or masked, so what is stored is what the user wrote.
"""

from collections.abc import Iterator

from palace.errors import PalaceError
from palace.memory.records import Record
from palace.workspace.secrets.masking import find_credential

MAX_CHARACTERS = 100_000
MAX_CONVERSATION_CHARACTERS = 2_000_000
MAX_DEPTH = 32


def admit(record: Record) -> None:
    """Raise a `PalaceError` if any text in the record, its meta included, may not be stored."""
    limit = MAX_CONVERSATION_CHARACTERS if record.kind == "conversation" else MAX_CHARACTERS
    for text in (record.body, "\n".join(_texts([record.name, record.scope, record.author, record.meta]))):
        admit_text(text, limit)


def admit_text(text: str, limit: int = MAX_CHARACTERS) -> None:

    if len(text) > limit:
        raise PalaceError(
            f"The text has {len(text):,} characters, and the limit is {limit:,}. "
            "Nothing was stored: split it."
        )
    if "\0" in text:
        raise PalaceError(
            "The text holds a NUL character, so it may be binary. Nothing was stored: remove it."
        )
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise PalaceError("The text is not valid Unicode. Nothing was stored: send it as UTF-8.") from error
    if credential := find_credential(text):
        raise PalaceError(
            f"The text holds a credential ({credential}). "
            "Nothing was stored: say where the secret is kept instead."
        )


def _texts(value: object, depth: int = 0) -> Iterator[str]:
    if depth > MAX_DEPTH + 1:
        raise PalaceError(f"The meta is nested more than {MAX_DEPTH} deep. Nothing was stored: flatten it.")
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts(item, depth + 1)
