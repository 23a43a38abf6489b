FAILURE = {
    "title": "Login bypass",
    "whatHappened": "Any password\nwas accepted",
    "rootCause": "The check was disabled in the test config",
    "lessonsLearned": ["Always check passwords.", "Separate the configs"],
    "severity": "high",
    "affectedFiles": ["./shop/auth/login.py", "shop\\auth\\login.py", "shop/auth/planned.py"],
}


def test_it_is_kept_whole_and_comes_back_with_its_file(tools):
    stored = tools.json("store_postmortem", **FAILURE)
    whole = tools.json("get_postmortem", id=stored["id"])
    assert whole["whatHappened"] == FAILURE["whatHappened"]
    assert whole["affectedFiles"] == ["shop/auth/login.py", "shop/auth/planned.py"]
    assert "Separate the configs" in tools.call("get_postmortem", id=stored["id"])
    tools.call("resolve_postmortem", id=stored["id"], resolution="Check restored")
    assert (
        "High severity: Login bypass. Any password was accepted. Root cause: The check was disabled in the "
        "test config. Lessons: Always check passwords; Separate the configs."
    ) in tools.call("context_auto_inject", filePath="shop/auth/login.py")


def test_listing_and_counting(tools):
    first = tools.json("store_postmortem", **FAILURE)["id"]
    tools.call("resolve_postmortem", id=first)
    again = tools.json("store_postmortem", **FAILURE | {"title": "Anyone can sign in"})
    assert again["status"] == "recurring"
    assert first in again["message"]
    other = tools.json("store_postmortem", title="Disk full", whatHappened="Logs grew")["id"]

    def listed(**filters):
        return [each["id"] for each in tools.json("get_postmortems", **filters)["postmortems"]]

    assert listed(status="open") == [other]
    assert listed(severity="high") == [again["id"], first]
    assert "Left out: postmortems 2" in tools.call("get_postmortems", limit=1)
    stats = tools.json("postmortem_stats")
    assert stats["byStatus"] == {"open": 1, "resolved": 1, "recurring": 1}
    assert stats["byFile"]["shop/auth/login.py"] == 2


def test_converting_twice_makes_no_duplicates(tools):
    failure = tools.json("store_postmortem", **FAILURE)["id"]
    first, second = (tools.json("postmortem_to_learnings", id=failure)["records"] for _ in range(2))
    assert first == second
    assert [(n["content"], n["anchor"]) for n in first] == [(t, "current") for t in FAILURE["lessonsLearned"]]
    assert len(tools.json("recall", kind="learning")["records"]) == 2


def test_bad_input_stores_nothing(tools):
    assert "blank" in tools.error("store_postmortem", **FAILURE | {"title": " "})
    assert "folder" in tools.error("store_postmortem", **FAILURE | {"affectedFiles": ["shop"]})
    assert "outside" in tools.error("store_postmortem", **FAILURE | {"affectedFiles": ["../other.py"]})
    assert "d_nothing" in tools.error("store_postmortem", **FAILURE, relatedDecision="d_nothing")
    assert tools.json("postmortem_stats")["total"] == 0
    bare = tools.json("store_postmortem", title="Disk full", whatHappened="Logs grew")["id"]
    assert "no lessons" in tools.error("postmortem_to_learnings", id=bare)


def test_commands(shop):
    words = ("postmortem", "add", "Wrong tax", "-", "--lesson", "Round last", "--file", "web/rate.ts")
    failure = shop.json(*words, stdin="A cent was lost")["id"]
    assert "Wrong tax" in shop.palace("postmortem").stdout
    assert "A cent was lost" in shop.palace("postmortem", "show", failure).stdout
    assert "Round last" in shop.palace("postmortem", "learn", failure).stdout
    assert shop.json("postmortem", "resolve", failure)["status"] == "resolved"
    assert "resolved 1" in shop.palace("postmortem", "stats").stdout
