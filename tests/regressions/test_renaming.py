"""Lines that a compiler missed after a name was changed on the lines that its uses gave."""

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
