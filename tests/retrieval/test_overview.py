import json

import pytest

from palace.index.rooms.prose import first_sentence, opening_sentence
from palace.operations.packs.overview import overview
from palace.operations.packs.pack import build_pack
from palace.operations.packs.saved import RENDERERS
from palace.project import Project
from palace.retrieval.overview.goals import asks_for_overview
from palace_outputs.tokens import estimate_tokens

WORKFLOW = """jobs:
  test:
    steps:
      - run: pytest ${{ matrix.flags }}
      - run: pytest -k slow
      - working-directory: api
        run: |
          pip install .
          uv run pytest -q
"""
BOARD = {
    "README.md": '<h1>Board</h1>\n<p><a href="x">Docs and more docs</a></p>\n<h2>A shared board. Free.</h2>',
    "AGENTS.md": "- `web/store/` - keeps the drawing in the browser\n",
    "package.json": json.dumps(
        {"scripts": {"test": "vitest", "check:code": "eslint .", "a b": "tsc", "fix": "eslint --fix ."}}
    ),
    "yarn.lock": "",
    "Makefile": "run := no\n.PHONY: build\nbuild: deps\n\techo\ntest-%:\n\techo\n",
    "web/index.html": '<script type="module" src="./start.tsx"></script>\n',
    "web/start.tsx": "import './parts/App'\n",
    "web/parts/App.tsx": "import './icons'\nimport '../store/save'\nexport class App {}\n",
    "web/parts/icons.tsx": "".join(f"export const icon{n} = 1\n" for n in range(40)),
    "web/parts/lint.config.js": "export default {}\n",
    "web/store/save.ts": "import '../parts/icons'\nexport function save() {}\n",
    "web/store/load.ts": "import '../parts/icons'\nexport function load() {}\n",
}


def project_with(repo, files):
    for path, text in files.items():
        repo.write(path, text)
    return Project(repo.root)


def commands(found):
    return [(command.purpose, command.command, command.source) for command in found.commands]


def test_an_overview_and_the_packs_that_hold_it(repo):
    project = project_with(repo, BOARD)
    found = overview(project)
    assert (found.summary, found.entry_points) == ("A shared board.", ["web/start.tsx"])
    assert found.documents == ["README.md", "AGENTS.md"]
    assert commands(found) == [
        ("build", "make build", "Makefile"),
        ("test", "yarn run test", "package.json"),
        ("lint", "yarn run check:code", "package.json"),
    ]
    rooms = {room.name: room for room in found.rooms}
    assert rooms["store"].summary == "Keeps the drawing in the browser."
    assert rooms["parts"].entry_points == ["web/parts/App.tsx", "web/parts/icons.tsx"]

    text = RENDERERS["markdown"](build_pack(project, "How do I run the tests?", format="markdown"))
    assert text.startswith("Match: strong.")
    assert "- test: yarn run test (package.json)\n" in text
    assert "None found for: run." in text
    small = build_pack(project, "give me an overview", max_tokens=400)
    assert small.overview.omitted
    assert estimate_tokens(RENDERERS["json"](small)) <= small.budget.used_tokens <= 400
    assert build_pack(project, "test that save works").overview is None


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".github/workflows/ci.yml": WORKFLOW, "api/a.py": "x = 1\n"}, ["cd api && uv run pytest -q"]),
        (
            {"tests/README.rst": "Run::\n\n    $ cd tests\n    $ ./runtests.py\n", "a.py": "x = 1\n"}
            | {"package.json": '{"scripts": {"test": "qunit"}}'},
            ["cd tests && ./runtests.py", "npm run test"],
        ),
        ({"justfile": "lint := 'x'\ntest *args:\n  x\nrun port:\n  x\n"}, ["just test"]),
        ({"tox.ini": "[testenv]\ncommands = x\n[testenv:style]\n"}, ["tox", "tox -e style"]),
        (
            {"go.mod": "module x\n", "cmd/x/main.go": "package main\nfunc main() {}\n"},
            ["go build ./...", "go test ./...", "go vet ./...", "go run ./cmd/x"],
        ),
        ({"pom.xml": "<project/>", "mvnw": "#!/bin/sh\n"}, ["./mvnw package", "./mvnw test"]),
        ({"package.json": '{"scripts": [1]}', ".github/workflows/a.yml": "jobs: [", "tox.ini": "]"}, []),
    ],
)
def test_commands(repo, files, expected):
    assert [command.command for command in overview(project_with(repo, files)).commands] == expected


def test_only_a_question_about_the_whole_project_asks_for_the_overview():
    asking = ["Give me an overview", "how do I run tests", "What is this repo?", "How is Shop structured?"]
    asking += ["how to build and lint the project", "run the tests", "where does execution start"]
    tasks = ["fix the overview page", "add a test", "the tests", "how does build work", "test the server"]
    tasks += ["how do I run the tests for Cart", "overview of billing", "build", "what is the server", ""]
    assert [goal for goal in asking + tasks if asks_for_overview(goal, "shop")] == asking


def test_a_summary_is_a_whole_sentence_or_nothing():
    clause = "Tells process managers of each change of state"
    assert first_sentence(f"{clause}, which {'is long and ' * 8}ends.") == f"{clause}."
    assert first_sentence("It has these parts:\n\n- one") == ""
    assert first_sentence("Tired of carts? Use Shop. More.") == "Tired of carts? Use Shop."
    assert first_sentence("word " * 60) == ""
    assert opening_sentence(["Shop", "====", "", "A {@link Cart}", "for you. More."]) == "A Cart for you."
    assert opening_sentence(["# Shop", "## Installation", "Get it from the index."]) == ""


@pytest.mark.parametrize(("own", "documents"), [("", []), ("Run the linter first.\n", ["AGENTS.md"])])
def test_rules_that_only_palace_wrote_are_no_document_to_read(repo, own, documents):
    repo.write("AGENTS.md", f"{own}<!-- palace:begin -->\nUse Palace.\n<!-- palace:end -->\n")
    with Project(repo.root) as project:
        assert overview(project).documents == documents
