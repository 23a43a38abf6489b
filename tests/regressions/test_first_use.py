"""What a first task in an unfamiliar package showed."""

import re

import pytest

from palace.retrieval.search.excerpts import licence_length


@pytest.mark.parametrize(
    ("path", "source", "symbol", "line"),
    [
        ("a.go", "package a\nfunc deny() {}\n// deny refuses.\nvar handler = wrap(deny)\n", "deny", 4),
        ("a.js", "function deny() {}\nconst denying = 1\napp.use(deny)\n", "deny", 3),
        ("a.py", "class A:\n    def deny(self): ...\ndeny = 1\nhook(A().deny)\n", "A.deny", 4),
    ],
)
def test_a_callback_does_not_look_unused(shop, tools, path, source, symbol, line):
    shop.write(path, source)
    found = tools.json("explore_callers", symbol=symbol)
    assert found["callers"] == []
    assert [(each["path"], each["line"]) for each in found["mentions"]] == [(path, line)]
    assert tools.json("explore_impact", file=symbol)["dependents"] == []


def test_a_pack_spends_nothing_on_a_licence_unless_asked(shop, tools):
    shop.write("retry.py", "# Copyright 2020 Acme\n# All rights reserved.\n\nBACKOFF_SECONDS = 2\n")
    assert "L4\n```py\nBACKOFF_SECONDS = 2\n```" in tools.call("explore_context", goal="backoff seconds")
    assert "Acme" in tools.call("explore_context", goal="copyright of backoff")


@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("/*\n * Copyright Acme\n */\n\nint a;", 4),
        ("// SPDX-License-Identifier: MIT\n\nint a;", 2),
        ("// Copyright Acme\n// Package a adds.\npackage a", 0),
        ("/* Adds. */ int a;\n/* Copyright Acme */\n\nint b;", 0),
        ("# Adds numbers.\n\nA = 1", 0),
    ],
)
def test_only_a_notice_that_stands_alone_is_a_licence(text, length):
    assert licence_length(text.split("\n"), {}) == length


def test_a_handoff_keeps_goal_and_progress_apart_and_says_how_to_finish(tools):
    tools.call("session_start", agentType="first", goal="Add tax")
    ended = tools.call("session_end", summary="Rates are read", handoff="Round the total")
    resumed = tools.call("session_start", agentType="second", resume=re.search(r"h_\w+", ended)[0])
    assert "Goal: Add tax; So far: Rates are read" in resumed
    assert "End with outcome success to complete it" in resumed
