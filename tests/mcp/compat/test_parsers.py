from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from palace import PalaceError
from palace.memory.records import Record
from palace.memory.search.predicates import parse_predicate
from palace.memory.search.tree_patterns import TreePattern, labels_of
from palace.memory.sessions import task_text
from palace.workspace.clock import instant, plain
from palace.workspace.git.remotes import normalised


def made_of(pieces):
    return st.text() | st.lists(st.sampled_from(pieces.split(" ")), max_size=12).map("".join)


@given(made_of("/ / a b * { } , 0 2 ٢ | ! ~ .."))
def test_a_tree_pattern_parses_or_is_refused(text):
    with suppress(PalaceError):
        TreePattern(text).matches(["a", "b"])
    with suppress(PalaceError):
        labels = labels_of(text)
        assert TreePattern(text).matches([*labels, "below"])


@given(made_of('$ $.a $.a== $.b[*]< . ( ) ! && || exists( == 1 1e999 null true " "x" \\ [ NaN'))
@example("(" * 1000)
def test_a_predicate_parses_or_is_refused(text):
    with suppress(PalaceError):
        assert parse_predicate(text)({"a": {"a": None}, "b": [1, "x", [2], None]}) in (True, False)


@given(made_of("2020 0001 9999 -01 -12 -31 T 00 23:59 :60 .5 Z +14:00 -14:00 W") | st.datetimes().map(str))
@example("0001-01-01T00:00+14:00")
def test_a_time_is_refused_or_reads_back_the_same(text):
    try:
        stored = instant(text)
    except PalaceError:
        return
    assert len(stored) == 27
    assert instant(plain(stored)) == stored


@given(
    st.sampled_from(["", "[TASK:ongoing]", "\n[task: Checkpoint]\n", "[TASK:done] ", "[TASK:ongoıng]"]),
    made_of("\n writer_agent: [TASK:done] x | \t"),
)
def test_task_text_reads_back_as_written(tag, rest):
    with suppress(PalaceError):
        if fields := task_text.handoff_fields(tag + rest, None):
            assert task_text.text_of(Record.new(path="/project/task-handoff", **fields)) == tag + rest


@pytest.mark.parametrize(
    "address",
    ["git@example.com:Acme/shop.git", "https://ada@example.com/acme/shop/", "ssh://example.com:22/acme/shop"],
)
def test_a_remote_has_one_name_however_it_is_reached(address):
    assert normalised(address) == "example.com/acme/shop"
