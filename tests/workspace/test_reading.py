import hashlib
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from palace.workspace.files.decoding import decode
from palace.workspace.files.reading import SkipReason, Source, hash_file, read_source, source_of
from support.repo import Repo

TEXT = "# début\ndef f():\n    pass\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"]
)
def test_encodings_and_line_ends(encoding: str, newline: str) -> None:
    data = TEXT.replace("\n", newline).encode(encoding)
    assert source_of("a.py", data)[:2] == (hashlib.sha256(data).hexdigest(), TEXT)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("#!python\n# coding: koi8-r\n# привет", "koi8-r"),
        ("# coding: rot13\n# é", "latin-1"),
        ("# The price is “5 €”, and that’s all.", "cp1252"),
        ("x = '+AGEAYgBj-', '~{<:Ky2;S{#,~}'", "ascii"),
        ("# 価格を計算する関数です\nend = '\\n~'", "shift_jis"),
    ],
)
def test_legacy_encodings(text: str, encoding: str) -> None:
    assert decode(text.encode(encoding)) == text


@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"# coding: sjis\n"]), st.binary())
def test_any_bytes_are_binary_or_valid_text(start: bytes, rest: bytes) -> None:
    (decode(start + rest) or "").encode()


@pytest.mark.parametrize(
    ("path", "data", "reason"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", SkipReason.BINARY),
        ("table.csv", b"1,2\n" * 600_000, SkipReason.TOO_LARGE),
        ("bundle.js", b"function len(a){return a};" * 4000, SkipReason.MINIFIED),
        ("prod.env", b"A=1", SkipReason.SECRET),
        ("plot.ipynb", b"A" * 3_000_000, None),
        ("essay.md", b"One long paragraph. " * 900, None),
        ("constant.py", b"x = 1\n" * 100 + b"y = '" + b"a" * 6000 + b"'", None),
        ("empty.py", b"", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_skipped(repo: Repo, path: str, data: bytes, reason: SkipReason | None) -> None:
    repo.write(path, data)
    digest = hashlib.sha256(data).hexdigest()
    assert read_source(repo.root, path) == (
        reason or Source(digest, data.decode(), "ascii" if data else "utf-8")
    )
    assert hash_file(repo.root, path) == digest


def test_only_regular_files_inside_the_root_are_read(repo: Repo) -> None:
    outside = repo.write("../outside/a.py", "x = 1")
    (repo.root / "file.py").symlink_to(outside)
    (repo.root / "folder").symlink_to(outside.parent)
    os.mkfifo(repo.root / "pipe")
    for path in ("file.py", "folder/a.py"):
        assert (read_source(repo.root, path), hash_file(repo.root, path)) == (SkipReason.SYMLINK, None)
    for path in ("pipe", "missing.py", "../outside/a.py", str(outside)):
        assert (read_source(repo.root, path), hash_file(repo.root, path)) == (SkipReason.UNREADABLE, None)


def test_a_warm_answer_loads_no_detector(shop: Repo) -> None:
    shop.write(".palace/palace.jsonc", '{"project": {"name": "café"}}'.encode("utf-16"))
    shop.write("menu.py", "def zeppelin():\n    return 'crème brûlée'\n".encode("cp1252"))
    command = [sys.executable, "-X", "importtime", "-P", "-m", "palace", "explore", "zeppelin", "--json"]
    runs = [subprocess.run(command, cwd=shop.root, capture_output=True, check=True) for _ in range(3)]
    assert b"chardet" in runs[0].stderr and b"chardet" not in runs[-1].stderr
    assert "crème brûlée" in runs[-1].stdout.decode()


def test_a_planted_cache_of_encodings_is_neither_followed_nor_obeyed(repo: Repo) -> None:
    data = TEXT.encode()
    cache = repo.write(".palace/index/encodings", "")
    decode(data, repo.root)
    key, encoding = cache.read_text().split()
    assert encoding == "utf-8"
    cache.write_text(f"{key} punycode\n")
    assert decode(data, repo.root) == TEXT
    cache.unlink()
    cache.symlink_to(outside := repo.write("../outside.txt", "mine"))
    assert (decode(data, repo.root), outside.read_text()) == (TEXT, "mine")


@pytest.mark.parametrize(
    "text", ["BM25 ranks files", "MZ is a prefix", "ID3 tags é", "\x1b[31mred\x1b[0m\n" * 9]
)
def test_text_that_starts_like_a_binary_format_is_still_text(text):
    assert decode(text.encode()) == text
