"""Nothing that has been released may go, change its type or become required."""

import pytest

from released.interface import breaking_changes, merged, present_interface, read_snapshot

RELEASED = {
    "tool find": {"default"},
    "tool find query": {"string"},
    "tool find kind": {"string", "optional", "=file", "=symbol"},
    "schema found": set(),
}


@pytest.mark.slow
def test_everything_released_is_still_offered():
    changes = breaking_changes(read_snapshot(), present_interface())
    assert not changes, "\n".join(changes)


@pytest.mark.parametrize(
    "kind", ["palace", "hook", "toolset", "tool", "prompt", "resource", "schema", "python"]
)
def test_a_removal_is_detected(kind):
    released = read_snapshot()
    removed = max(name for name in released if name.startswith(f"{kind} "))
    present = {name: traits for name, traits in released.items() if name != removed}
    assert breaking_changes(released, present) == [f"{removed} is gone"]


@pytest.mark.parametrize(
    "change",
    [
        {"tool find": {"toolset:search"}},
        {"tool find query": {"integer", "needed"}},
        {"tool find query": {"string", "needed", "=all"}},
        {"tool find kind": {"string", "needed", "=file", "=symbol"}},
        {"tool find kind": {"string", "optional", "=file"}},
        {"tool find limit": {"integer", "needed"}},
    ],
)
def test_a_change_that_breaks_callers_is_detected(change):
    assert len(breaking_changes(RELEASED, RELEASED | change)) == 1


def test_additions_pass_and_are_added_to_the_snapshot():
    additions = {
        "tool find query": {"string", "optional"},
        "tool find kind": {"string", "optional", "=file", "=symbol", "=note"},
        "tool find limit": {"integer", "optional"},
        "tool read": set(),
        "tool read path": {"string", "needed"},
        "schema found count": {"integer", "required"},
    }
    assert breaking_changes(RELEASED, RELEASED | additions) == []
    assert merged(RELEASED, additions) == RELEASED | additions | {"tool read path": {"string"}}


def test_adding_to_the_snapshot_removes_nothing():
    assert merged(RELEASED, {"tool find query": {"integer"}}) == RELEASED
