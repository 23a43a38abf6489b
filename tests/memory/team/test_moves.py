"""Moves between a home and the shared tree, which need two stores at once."""

import threading
from contextlib import contextmanager, suppress

import pytest

from palace.memory.access import Principal, View
from palace.memory.records import Record
from palace.memory.storage.store import Store
from palace.project import Project


@pytest.mark.parametrize(("backend", "who"), [("sqlite", None), ("postgres", "ada")], indirect=["backend"])
def test_moves_in_opposite_directions_do_not_wait_for_each_other(backend, who, shop, monkeypatch):
    owner = Project(shop.root)
    rights = {owner.memory.shared.key: {"/": "write"}}
    memory = owner.seen_as(View(principal=who and Principal(who, False, rights))).memory
    stores = memory.shared, memory.personal
    records = [store.add(Record.new("learning", "/a", store.space)) for store in stores]
    both_hold_one, transaction = threading.Barrier(2), Store.transaction

    @contextmanager
    def meeting(store):
        with transaction(store):
            with suppress(threading.BrokenBarrierError):
                both_hold_one.wait(0.3)
            both_hold_one.abort()
            yield

    monkeypatch.setattr(Store, "transaction", meeting)
    # Daemons, so that a deadlock fails the test and doesn't hang the run.
    movers = [
        threading.Thread(target=memory.move, args=pair, daemon=True)
        for pair in zip(records, reversed(stores), strict=True)
    ]
    for mover in movers:
        mover.start()
    for mover in movers:
        mover.join(10)
    assert not any(mover.is_alive() for mover in movers)
    assert [[record.body for record in store.find()] for store in stores] == [["personal"], ["project"]]
    owner.close()
