"""Lines that a compiler missed after a name was changed on the lines that its uses gave."""

from palace.operations.changes.change_signal import change_signal
from support.tools import Tools

ROUTER = """\
export interface Router {
  match(path: string): number
}
type Match = Router['match']
export const run = (router: Router) => router["match"]('/')
const words = ['match']
// router['match']
"""
NODE = """\
package ast

import "example.com/m/text"

type Node struct {
	Segment text.Segment
}
"""


def test_a_quoted_member_and_the_type_of_a_field_with_its_name_are_uses(repo):
    repo.write("router.ts", ROUTER)
    repo.write("go.mod", "module example.com/m\n")
    repo.write("text/segment.go", "package text\n\ntype Segment struct{}\n")
    repo.write("ast/node.go", NODE)
    tools = Tools(repo)
    with tools.project:
        method = tools.json("explore_uses", symbol="Router.match")
        segment = tools.json("explore_uses", symbol="text/segment.go:3")
    assert [(use["line"], use["kind"]) for use in method["uses"]] == [(4, "value"), (5, "call")]
    assert [(use["path"], use["line"], use["resolved"]) for use in segment["uses"]] == [
        ("ast/node.go", 6, True)
    ]


def test_the_old_name_of_a_half_renamed_type_is_accounted_for(repo):
    repo.write("go.mod", "module example.com/m\n")
    repo.write("look.go", "package m\n\ntype Look struct{}\n\ntype Ink struct{}\n")
    repo.write("pen.go", "package m\n\nvar a Look\nvar b Ink\n")
    repo.write("README.md", "# Look\n\nHow to draw.\n")
    tools = Tools(repo)
    with tools.project:
        assert tools.json("explore_uses", symbol="Look")["namesakes"] == []
        repo.write("look.go", "package m\n\ntype Theme struct{}\n\ntype Dye struct{}\n")
        assert tools.error("explore_uses", symbol="Look").endswith("on 2 lines: pen.go:3, README.md:1.")
        assert tools.error("explore_uses", symbol="Ink").endswith("on 1 line: pen.go:4.")
        assert tools.json("explore_uses", symbol="README.md:1")["symbol"] == "Look"
        repo.write("pen.go", "package m\n\nvar a Theme\nvar b Dye\n")
        assert tools.error("explore_uses", symbol="Ink").endswith("No indexed file has the word.")


def test_the_count_of_uses_says_how_many_are_guesses(repo):
    repo.write("pen.py", "class Pen:\n    def draw(self): ...\n\n\nPen().draw()\nf = lambda x: x.draw()\n")
    tools = Tools(repo)
    with tools.project:
        assert "pen.py:2: 2 uses, 1 only possible." in tools.call("explore_uses", symbol="Pen.draw")


def test_a_review_names_the_tests_to_run(repo):
    source = "package m\n\nfunc Mix() int { return 1 }\nfunc Twice() int { return Mix() }\n"
    repo.write("go.mod", "module example.com/m\n")
    repo.write("mix.go", source)
    repo.write("mix_test.go", 'package m\n\nimport "testing"\n\nfunc TestMix(t *testing.T) { Mix() }\n')
    repo.commit()
    repo.write("mix.go", source.replace("Mix() int", "Mix(n int) int"))
    tools = Tools(repo)
    with tools.project:
        signal = change_signal(tools.project, "HEAD")
        for answer in (
            tools.call("explore_context", goal="review", diff="HEAD"),
            tools.call("explore_impact", symbol="Mix"),
        ):
            assert f"Tests to run: mix_test.go\n- {signal.test_commands[0]}" in answer
    # A terminal shows no hunks, so the signal keeps the text of a use that one of them holds.
    assert signal.review.changed_names[0].uses[0].text == "func Twice() int { return Mix() }"


def test_a_review_does_not_forbid_the_edits_that_it_asks_for(repo):
    repo.write("ink.py", "def mix(): ...\n")
    repo.write("pen.py", "from ink import mix\n\nmix()\n")
    repo.commit()
    repo.write("ink.py", "def mix(color): ...\n")
    tools = Tools(repo)
    with tools.project:
        answer = tools.call("explore_context", goal="review", diff="HEAD")
        assert "Edit only the changed files, and those that the review names." in answer
        repo.write("pen.py", "from ink import mix\n\nmix(1)\n")
        assert "Edit only the changed files." in tools.call("explore_context", goal="review", diff="HEAD")
