import pytest


def store(tools, content, kind="learning", **more):
    return tools.json("store", content=content, kind=kind, **more)["id"]


def test_links_are_listed_from_both_ends_until_removed(tools):
    fact = store(tools, "Carts are small", scope="file", scopePath="shop/cart/basket.py", symbol="Cart.total")
    choice = store(tools, "Keep carts in cookies", "decision")
    for _ in range(2):
        tools.call("recall_link", sourceId=fact, targetId=choice, relation="supports", reason="they fit")
    links = tools.json("recall_links", recordId=fact)
    assert [(k["direction"], k["reason"], k["record"]["id"]) for k in links["links"]] == [
        ("out", "they fit", choice)
    ]
    assert links["code"] == ["shop/cart/basket.py::Cart.total"]
    assert "supports this: Carts are small" in tools.call("recall_links", id=choice)
    assert "which is the source" in tools.error("recall_unlink", source=choice, target=fact)
    tools.call("recall_unlink", source=fact, target=choice)
    assert "no links" in tools.call("recall_links", id=choice)


@pytest.mark.parametrize("share", [False, True])
def test_superseding_retires_the_target_and_unlinking_restores_it(tools, share):
    old, new = store(tools, "Deploy by hand", share=share), store(tools, "Deploy from the pipeline")

    def recalled():
        return {note["id"] for note in tools.json("recall", query="deploy")["records"]}

    tools.call("recall_link", source=new, target=old, relation="supersedes")
    assert recalled() == {new}
    assert "can't supersede" in tools.error("recall_link", source=old, target=new, relation="supersedes")
    tools.call("recall_unlink", source=new, target=old, relation="supersedes")
    assert recalled() == {old, new}


def test_bad_links_are_refused(tools):
    note = store(tools, "Carts are small")
    assert "itself" in tools.error("recall_link", source=note, target=note)
    assert "d_nothing" in tools.error("recall_link", source=note, target="d_nothing")
    assert "id of a decision" in tools.error("recall_outcome", id=note, status="success")


@pytest.mark.parametrize("share", [False, True])
def test_an_outcome_moves_linked_learnings_once(tools, share):
    choice = store(tools, "Keep carts in cookies", "decision", share=share)
    pro, con, other = (store(tools, text) for text in ("Carts are small", "Headers overflow", "Tax is flat"))
    tools.call("recall_learning_link", learningId=pro, decisionId=choice)
    tools.call("recall_link", source=choice, target=pro, relation="inspired_by")
    tools.call("recall_link", source=con, target=choice, relation="contradicts")

    def after(outcome):
        tools.call("recall_outcome", decisionId=choice, outcome=outcome, note="measured")
        return [tools.project.memory.get(each).confidence for each in (pro, con, other)]

    assert after("success") == after("success") == [0.6, 0.4, 0.5]
    assert after("failed") == [0.4, 0.6, 0.5]
    assert after("mixed") == [0.5, 0.5, 0.5]
    assert tools.project.memory.get(choice).meta["outcome"] == "mixed"
