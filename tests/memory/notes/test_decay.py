from datetime import timedelta

from palace.memory.records import NOTES_PATH, Record
from palace.workspace.clock import timestamp


def unused(tools, days, kind="learning", confidence=0.8):
    record = Record.new(
        kind, NOTES_PATH, f"Idle {kind}", confidence=confidence, used_at=timestamp(timedelta(days))
    )
    return tools.project.memory.shared.add(record).id


def confidences(tools, *ids):
    return [tools.project.memory.get(each).confidence for each in ids]


def test_decay_charges_each_interval_once_down_to_the_floor(tools):
    ids = [unused(tools, days) for days in (36, 37, 51, 900)]
    spared = [unused(tools, 900, "decision"), unused(tools, 900, confidence=0.05)]
    stats = tools.json("decay_stats")
    assert (stats["learnings"], stats["idle"], stats["due"]) == (5, 5, 3)
    assert [each["after"] for each in tools.json("decay_preview")["learnings"]] == [0.1, 0.65, 0.75]
    assert confidences(tools, *ids) == [0.8] * 4
    assert "3 learnings lost" in tools.call("decay_apply")
    assert tools.json("decay_apply")["count"] == 0
    assert confidences(tools, *ids, *spared) == [0.8, 0.75, 0.65, 0.1, 0.8, 0.05]
    # A week less of grace is the same as a week later.
    tools.call("decay_apply", days=23)
    assert confidences(tools, *ids) == [0.75, 0.7, 0.6, 0.1]


def test_decay_follows_the_config(tools, shop):
    settings = '{"decayDays": 2, "decayRate": 0.2, "decayInterval": 1, "minConfidence": 0.3}'
    shop.write(".palace/palace.jsonc", f'{{"confidenceDecay": {settings}}}')
    ids = unused(tools, 3), unused(tools, 9)
    tools.call("decay_apply")
    assert confidences(tools, *ids) == [0.6, 0.3]
    assert "0.2 per 1 day, to 0.3" in tools.call("decay_stats")


def test_recalling_and_boosting_restart_the_clock(tools):
    boosted = unused(tools, 100)
    assert tools.json("decay_boost", learningId=boosted, amount=0.5)["confidence"] == 1
    assert tools.json("decay_preview")["count"] == 0
    unused(tools, 100)
    tools.call("recall", query="idle")
    assert tools.json("decay_preview")["count"] == 0


def test_only_reinforcing_accepts_changed_code(tools, shop):
    note = tools.json("store", content="Rates are flat", scope="file", scopePath="web/rate.ts")["id"]
    shop.write("web/rate.ts", "export const rate = () => 0.25\n")

    def state():
        (found,) = tools.json("recall", query="rates")["records"]
        return found["anchor"], found["confidence"]

    tools.call("decay_boost", id=note)
    assert state() == ("changed", 0.6)
    tools.call("decay_reinforce", id=note)
    assert state() == ("current", 0.7)
    assert "amount" in tools.error("decay_boost", id=note, amount=2)
    tools.call("recall_obsolete", id=note)
    assert "obsolete" in tools.error("decay_reinforce", id=note)


def test_an_empty_memory_is_not_created(tools):
    assert tools.json("decay_apply")["count"] == 0
    assert not tools.project.memory.shared.database.file.exists()
