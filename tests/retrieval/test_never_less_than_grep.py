"""Every line on which a name stands is accounted for, in generated programs of every parsed language."""

import re

import pytest

from palace.operations.code.symbols import symbols_named
from palace_scanners.languages import LANGUAGES
from support.accounting import account, grep_lines
from support.programs import generate
from support.repo import Repo
from support.tools import Tools

PARSED = [language.name for language in LANGUAGES if language.grammar]
SEEDS = range(3)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("programs"))
    for language in PARSED:
        for seed in SEEDS:
            for path, data in generate(language, seed).files.items():
                repo.write(path, data)
    repo.commit()
    tools = Tools(repo)
    with tools.project:
        yield tools


@pytest.mark.parametrize("language", PARSED)
def test_each_line_with_the_word_is_accounted_for_once(server, language):
    for seed in SEEDS:
        check(server, generate(language, seed))


def check(server, program):
    place = f"{program.home}:{program.definition_line}"
    said, root = server.project.index.answer(
        lambda index: (account(index, symbols_named(index, place, None)[0]), index.workspace.root)
    )
    # Git takes UTF-16 for binary data, so the lines are also looked for in the text that was saved.
    written = {
        (path, number)
        for path, text in program.texts.items()
        for number, line in enumerate(text.split("\n"), 1)
        if re.search(rf"\b{program.name}\b", line, re.ASCII)
    }
    found = grep_lines(root, program.name)
    assert set(said) == written | found, place

    assert said[program.home, program.definition_line] == "definition"
    assert {said[program.home, line] for line in program.use_lines} <= {"resolved", "possible"}, place
    # A notebook's code has no positions in its file, so its comments can't be told from code.
    in_text = "possible" if program.home.endswith(".ipynb") else "text"
    assert {said.get((program.home, line), in_text) for line in program.text_lines} == {in_text}, place

    answer = server.json("explore_uses", symbol=place)
    assert {(use["path"], use["line"]) for use in answer["uses"]} == {
        line for line, verdict in said.items() if verdict in ("resolved", "possible")
    }
    counted = answer["total"] + answer["others"] + sum(each["count"] for each in answer["inText"])
    assert 1 + counted == len(written | found)


def test_a_path_filter_still_counts_files_that_are_not_indexed(repo):
    repo.write("src/cart.js", "export function total() {}\n")
    repo.write("web/app.min.js", "total();\n")
    repo.write("lib/app.min.js", "total();\n")
    repo.write("web/page.js", "// nothing\n")
    tools = Tools(repo)
    with tools.project:
        answer = tools.json("explore_uses", symbol="total", path="web/**")
    assert answer["inText"] == [{"path": "web/app.min.js", "count": 1}]


def test_a_member_in_a_dart_cascade_is_a_use(repo):
    repo.write(
        "box.dart",
        "class Box { int size = 0; void open() {} }\nfinal box = Box()\n  ..open()\n  ..size = 1;\n"
        "List<int> copy(List<int> size) =>\n    [...size];\n",
    )
    tools = Tools(repo)
    with tools.project:
        answer = tools.json("explore_uses", symbol="Box.size")
    assert [use["line"] for use in answer["uses"]] == [4]
