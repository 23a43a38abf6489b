import pytest

from support.foreign import column

USES = {"subject": "Shop", "predicate": "runs on"}


def objects(palace, **query):
    return column(palace.kg_query(**{"entity": "shop"} | query)["facts"], "object")


def test_a_fact_holds_from_its_start_until_before_its_end(palace):
    palace.kg_add(**USES, object="Postgres", valid_from="2021-06-01")
    palace.kg_add(**USES, object="MySQL", valid_from="2020", valid_to="2021-06-01")
    moments = ("2019-12-31", "2020-01-01", "2021-06-01T01:00+02:00", "2021-06-01")
    assert [objects(palace, as_of=m) for m in moments] == [[], ["MySQL"], ["MySQL"], ["Postgres"]]
    assert column(palace.kg_timeline()["timeline"], "valid_from") == ["2020-01-01", "2021-06-01"]
    assert palace.kg_stats() == {
        "entities": 3,
        "triples": 2,
        "current_facts": 1,
        "expired_facts": 1,
        "relationship_types": ["runs_on"],
    }
    assert objects(palace, direction="incoming") == []
    assert objects(palace, entity="mysql", direction="incoming") == ["MySQL"]


@pytest.mark.parametrize("successor", ["MySQL", "Postgres"])
def test_invalidating_and_adding_on_one_day_leaves_one_current_fact(palace, tools, successor):
    old = palace.kg_add(**USES, object="MySQL")["triple_id"]
    ended = palace.kg_invalidate(subject="shop", predicate="runs_on", object="mysql")["ended"]
    new = palace.kg_add(**USES, object=successor)["triple_id"]
    assert objects(palace, as_of=ended) == [successor]
    assert palace.kg_stats()["current_facts"] == 1
    recalled = tools.call("recall", query="shop runs")
    assert new in recalled and old not in recalled


def test_stating_an_open_fact_again_keeps_one_with_the_earliest_start(palace):
    starts = ("2021-01-01", "2022-01-01", None, "2020-01-01")
    assert len({palace.kg_add(**USES, object="Go", valid_from=start)["triple_id"] for start in starts}) == 1
    assert column(palace.kg_timeline()["timeline"], "valid_from") == ["2020-01-01"]


def test_impossible_facts_are_refused(palace):
    assert "no open fact" in palace.error("kg_invalidate", **USES, object="Go")
    assert "empty" in palace.error("kg_add", **USES, object=" ")
    assert "not a time" in palace.error("kg_add", **USES, object="Go", valid_from="last week")
    assert "before it starts" in palace.error(
        "kg_add", **USES, object="Go", valid_from="2021", valid_to="2020"
    )
    palace.kg_add(**USES, object="Go", valid_from="2021")
    assert "can't end" in palace.error("kg_invalidate", **USES, object="Go", ended="2020")
    assert palace.kg_stats()["current_facts"] == 1
