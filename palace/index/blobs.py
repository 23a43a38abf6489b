"""Compresses the large values in the index, which would otherwise be twice the size of the code."""

import functools
import importlib
import sys
from types import ModuleType
from typing import TypeVar

import msgspec

T = TypeVar("T")

_encode = msgspec.msgpack.Encoder().encode


@functools.cache
def _zstd() -> ModuleType:
    """Load the library on first use, because `check` reads no compressed value."""
    return importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def pack(value: object) -> bytes:
    data: bytes = _zstd().compress(_encode(value), 1)
    return data


def unpack(data: bytes, decoder: msgspec.msgpack.Decoder[T]) -> T:
    """Return a packed value. Damaged data raises `msgspec.DecodeError`."""
    try:
        return decoder.decode(_zstd().decompress(data))
    except _zstd().ZstdError as error:
        raise msgspec.DecodeError(str(error)) from error
