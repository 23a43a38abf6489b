"""Stores that release 0.1.0 wrote, each with the export that the release made of it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from palace.operations.admin.transfer import export_text
from support.tools import Tools

FIXTURES = Path(__file__).parents[1] / "fixtures/release-0.1.0"


def test_a_released_store_opens_whole(backend, shop, request):
    dump = (FIXTURES / f"{backend}.sql").read_text("utf-8")
    if backend == "postgres":
        request.getfixturevalue("postgres").sql(os.environ["PALACE_MEMORY_URL"], dump)
    else:
        with closing(sqlite3.connect(shop.write(".git/palace/memory.db", b""))) as connection:
            connection.executescript(dump)
    with (tools := Tools(shop)).project as project:
        expected = (FIXTURES / f"{backend}.jsonl").read_text("utf-8").splitlines()
        assert export_text(project).splitlines()[1:] == expected[1:]
        (note,) = tools.json("recall", query="cents")["records"]
        assert (note["symbol"], note["anchor"]) == ("Cart.total", "current")
        assert "Finish the lockout" in tools.call("handoff_list")
        assert "SQLite" in tools.call("mempalace_kg_query", entity="shop")
        tools.call("store", content="It can be written to")
