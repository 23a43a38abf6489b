"""Length-prefixed messages between a scan and its workers."""

from typing import IO

import msgspec


def send(pipe: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(4, "big") + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message, or nothing once the other side has gone."""
    size = int.from_bytes(pipe.read(4), "big")
    data = pipe.read(size)
    return data if len(data) == size else b""
