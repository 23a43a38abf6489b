from palace.memory.notes import contradictions
from palace.memory.records import NOTES_PATH, Record


def store(tools, content, **more):
    return tools.json("store", content=content, **more)


def pairs(answer):
    return [
        (p["newer"]["id"], p["older"]["id"], p["reason"], p["resolved"]) for p in answer["contradictions"]
    ]


def fill(tools, bodies):
    memory = tools.project.memory.shared
    with memory.transaction():
        for body in bodies:
            memory.add(Record.new("learning", NOTES_PATH, body))


def test_another_value_is_open_until_one_side_is_superseded(tools):
    old = store(tools, "The server listens on port 8080")["id"]
    new = store(tools, "The server listens on port 9443")
    assert ([note["id"] for note in new["contradictions"]], new["duplicates"]) == ([old], [])
    assert pairs(tools.json("recall_contradictions")) == [(new["id"], old, "another value", False)]
    assert "8080" in tools.call("recall_contradiction_check", id=new["id"])
    assert tools.json("recall_contradiction_summary")["byReason"] == {"another value": 1}

    tools.call("recall_link", source=new["id"], target=old, relation="supersedes")
    assert "No contradiction" in tools.call("recall_contradictions")
    assert pairs(tools.json("recall_contradictions", resolved=True)) == [
        (new["id"], old, "another value", True)
    ]
    assert "0 open, 1 resolved" in tools.call("recall_contradiction_summary")


def test_a_rewording_is_a_duplicate(tools):
    first = store(tools, "Never disable certificate checks")["id"]
    second = store(tools, "Do not disable the certificate checks.")
    assert ([note["id"] for note in second["duplicates"]], second["contradictions"]) == ([first], [])


def test_an_explicit_link_counts(tools):
    one, other = (store(tools, text)["id"] for text in ("Ship weekly", "Releases wait for the quarter"))
    tools.call("recall_link", source=one, target=other, relation="contradicts")
    expected = [(other, one, "linked as contradicting", False)]
    assert pairs(tools.json("recall_contradictions")) == expected
    assert pairs(tools.json("recall_contradiction_check", id=other)) == expected
    assert pairs(tools.json("recall_contradictions", scope="file")) == []


def test_notes_on_different_files_do_not_meet(tools):
    store(tools, "The timeout is 30 seconds", scope="file", scopePath="web/rate.ts")
    other = store(tools, "The timeout is 60 seconds", scope="file", scopePath="web/invoice.ts")
    assert other["contradictions"] == []
    assert len(store(tools, "The timeout is 5 seconds")["contradictions"]) == 2


def test_notes_that_differ_in_a_code_are_unrelated_and_the_listing_is_bounded(tools, monkeypatch):
    monkeypatch.setattr(contradictions, "EXAMINED", 20)
    fill(tools, (f"ERR_{75000 + n} means that the upstream timed out" for n in range(2000)))
    stored = store(tools, "ERR_99999 means that the upstream timed out")
    assert stored["duplicates"] == stored["contradictions"] == []
    listing = tools.json("recall_contradictions")
    assert (listing["contradictions"], listing["unexamined"]) == ([], 1981)
    denial = store(tools, "ERR_75700 never means that the upstream timed out")
    assert [note["content"][:9] for note in denial["contradictions"]] == ["ERR_75700"]


def test_a_listing_says_what_it_left_out(tools):
    fill(tools, (f"The pool has {n} threads" for n in (2, 4, 8)))
    listing = tools.json("recall_contradictions", limit=1)
    assert (len(listing["contradictions"]), listing["omitted"]) == (1, {"contradictions": 2})
    assert "l_nothing" in tools.error("recall_contradiction_check", id="l_nothing")
