"""Recall by time, by a note's code and by several wordings, and which project-wide notes come unasked."""

from datetime import UTC, datetime, timedelta

import pytest

from palace import PalaceError
from palace.memory.records import NOTES_PATH, Record
from palace.memory.search.periods import period_between, period_in
from palace.workspace.clock import timestamp

BASKET = "shop/cart/basket.py"


def recalled(tools, query=None, **arguments):
    return [record["content"] for record in tools.json("recall", query=query, **arguments)["records"]]


def test_recall_shows_dates_and_filters_by_time(tools):
    old, new = "Invoices went by post", "Invoices go by email"
    long_ago = timestamp(timedelta(days=100))
    tools.project.memory.shared.add(Record.new("learning", NOTES_PATH, old, created_at=long_ago))
    tools.call("store", content=new)
    day = datetime.fromisoformat(long_ago).astimezone().date().isoformat()

    assert day in tools.call("recall", query="post")
    assert recalled(tools, "invoices", since="7d") == recalled(tools, since="12h") == [new]
    assert recalled(tools, "invoices", until="7d") == recalled(tools, since=day, until=day) == [old]
    for query in ("invoices today", "what did we learn last week?", "invoices in the last 3 days"):
        assert recalled(tools, query) == [new]
    assert "no notes from that time" in tools.call("recall", query="yesterday")
    unlimited = tools.call("recall", query="post yesterday")
    assert old in unlimited
    assert "from any time" in unlimited


@pytest.mark.parametrize(
    "query", ["date.today() is naive", "the `today` filter", "today_total", "last weekday"]
)
def test_code_names_no_time(query):
    assert period_in(query) is None


@pytest.mark.parametrize("text", ["soon", "7", "-3d", "2026-13-01", "99999y", "9999-12-31", "5m"])
def test_a_bad_time_is_explained(text):
    with pytest.raises(PalaceError, match="not a date or an age"):
        period_between(None, text)


def test_a_period_must_run_forwards():
    moment = datetime(2026, 4, 9, 14, 30, tzinfo=UTC)
    assert period_between(moment.isoformat(), None).since == "2026-04-09T14:30:00.000000Z"
    with pytest.raises(PalaceError, match="Swap them"):
        period_between("1d", "7d")


def test_a_note_is_found_through_its_code(repo, tools):
    code = 'class Ledger:\n    def settle(self, rows):\n        """Reconcile overdue invoices."""\n'
    code += "        due = [row.amount for row in rows if row.is_open]\n        return sum(due) + len(rows)\n"
    repo.write("books.py", code)
    note = "Never call this twice"
    tools.call("store", content=note, scopePath="books.py", symbol="settle")
    tools.call("store", content="Prices are in cents", scopePath=BASKET)

    assert recalled(tools, "ledger") == recalled(tools, "overdue invoices") == [note]
    assert recalled(tools, "overdue library fines") == []
    assert recalled(tools, "ledger", kind="idea") == []
    assert set(recalled(tools, "ledger | cents")) == {note, "Prices are in cents"}

    repo.write("books.py", code.replace("settle", "close_period"))
    tools.call("explore", query="close_period")
    assert recalled(tools, "close_period") == [note]


def test_unrelated_project_notes_do_not_come_unasked(tools):
    related, unrelated = "A basket never holds gift cards", "Releases change on Tuesdays"
    for content in (related, unrelated):
        tools.call("store", content=content, kind="learning")

    for answer in (
        tools.call("context_auto_inject", filePath=BASKET),
        tools.call("explore_context", task="change the basket total"),
    ):
        assert related in answer
        assert unrelated not in answer
    assert recalled(tools, "releases") == [unrelated]
