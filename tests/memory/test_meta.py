"""Typed views of a record's meta read anything, and write back what they don't understand."""

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from palace.memory.meta import HandoffMeta, NoteMeta, RecordMeta
from palace.memory.records import Record

VIEWS = RecordMeta.__subclasses__()
KEYS = sorted({key for view in VIEWS for key in view.__struct_encode_fields__})
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)


def record_with(meta):
    return Record.new("learning", "/project/notes", "text", meta=meta)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS), JSON, max_size=6))
def test_any_meta_reads_as_valid_values(meta):
    for view in VIEWS:
        read = view.of(record_with(meta))
        assert msgspec.convert(msgspec.to_builtins(read), view) == read


def test_one_odd_value_costs_no_other():
    read = NoteMeta.of(record_with({"tags": ["a", 7], "rationale": 5, "decay": "no", "outcomeNotes": "kept"}))
    assert read == NoteMeta(tags=["a", "7"], rationale="5", outcome_notes="kept")


def test_revising_changes_only_the_named_keys():
    record = record_with({"theirs": {"x": [None]}, "pending": 3, "to": "bob", "acceptedBy": "s_1"})
    revised = HandoffMeta.revised(record, "to", accepted_by="s_2")
    assert revised == {"theirs": {"x": [None]}, "pending": 3, "acceptedBy": "s_2"}
