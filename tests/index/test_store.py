import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from palace import Palace, PalaceError
from palace.index import postings
from palace.index.scan import launch
from palace.operations.admin.scan import scan
from palace.project import Project
from support.snapshot import snapshot

FAULTY_WORKER = """
import ctypes, itertools, collections
from palace.index.scan import indexer, worker
scan_text = indexer.scan_text
def faulty(path, text, declared):
    if path == "hangs.py":
        collections.deque(itertools.count(), 0)  # spins in C, holding the GIL
    if path == "dies.py":
        ctypes.string_at(0)
    return scan_text(path, text, declared)
indexer.scan_text = faulty
worker.main()
"""


def test_a_parser_that_hangs_or_dies_costs_one_file(shop, monkeypatch):
    monkeypatch.setattr(launch, "WORKER_COMMAND", (sys.executable, "-P", "-c", FAULTY_WORKER))
    monkeypatch.setattr(launch, "PARSE_SECONDS", 1.5)
    shop.write("hangs.py", "x = 1\n")
    shop.write("dies.py", "x = 2\n")
    with Palace(shop.root) as palace:
        skipped = {entry["path"]: entry["reason"] for entry in palace.scan()["unparsed"]}
        assert skipped == {"dies.py": "parser crashed", "hangs.py": "parser timed out"}
        assert palace.explore("Deploying")["results"][0]["path"] == "README.md"
        assert palace.check(strict=True)["fresh"]


def test_merged_segments_equal_a_new_index(shop):
    with Project(shop.root) as project:
        for n in range(2 * postings.MAX_SMALL_SEGMENTS + 3):
            shop.write(f"extra/file{n % 12}.py", f"def added_{n}(): pass\n")
            scan(project)
        assert (
            project.index.read(lambda index: len(set(index.catalog.segment_of.values())))
            <= postings.MAX_SMALL_SEGMENTS
        )
        incremental = snapshot(project)
        scan(project, full=True)
        assert incremental == snapshot(project)


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda _: b"not a database" * 99])
def test_a_damaged_index_is_stale_and_is_rebuilt(shop, damage):
    with Palace(shop.root) as palace:
        palace.scan()
        file = shop.root / ".palace/index/index.db"
        file.write_bytes(damage(file.read_bytes()))
        assert not palace.check()["fresh"]
        assert palace.explore("make_token")["results"][0]["path"] == "shop/auth/tokens.py"


def test_first_scans_at_the_same_moment_agree(shop):
    with ThreadPoolExecutor(4) as threads:
        reports = list(threads.map(lambda _: shop.json("scan"), range(4)))
    assert len({report["scanId"] for report in reports}) == 1


def test_without_auto_heal_a_stale_index_is_refused(shop):
    shop.write(".palace/palace.jsonc", '{"autoHeal": false}')
    with Palace(shop.root) as palace:
        palace.scan()
        assert palace.explore("login")["results"]
        shop.write("new.py", "def login(): pass\n")
        with pytest.raises(PalaceError, match="palace scan"):
            palace.explore("login")


def test_a_module_in_the_repository_is_never_imported_by_a_worker(shop):
    shop.write("msgspec.py", "raise SystemExit('imported from the repository')\n")
    assert shop.json("scan")["skipped"] == []
