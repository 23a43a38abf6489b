"""Uses that a graph of calls alone misses, in `--uses`, `--map`, `--impact` and the change signal."""

import pytest

from support.repo import Repo
from support.tools import Tools

FILES = {
    "py/vault.py": "class Vault:\n    def purge(self): ...\n",
    "py/night.py": (
        "from py.vault import Vault\n\nclass Night:\n    def __init__(self):\n        self.vault = Vault()\n"
        "    def plan(self, pool):\n        pool.submit(self.vault.purge)\n"
    ),
    "tests/test_vault.py": "from py.vault import Vault\n\ndef test_it():\n    Vault().purge()\n",
    "ts/fmt.ts": (
        "export function fmt(n: number) { return `${n}` }\n"
        "export function both() {\n  fmt(1)\n  fmt(2)\n}\nexport function all() {\n  return [1].map(fmt)\n}\n"
    ),
    "ts/consts.ts": "export const LIMIT = 3\n",
    "ts/index.ts": 'export * from "./consts"\n',
    "ts/a.ts": 'import { LIMIT } from "./index"\nexport const twice = LIMIT * 2\n',
    "ts/b.ts": 'import "./index"\n// No LIMIT here.\n',
    "py/shapes/__init__.py": "from py.shapes.circle import Circle\n",
    "py/shapes/circle.py": "class Circle: ...\n",
    "py/draw.py": "from py.shapes import Circle\n\ndef draw(shape: Circle): ...\n",
    "py/base.py": "class Base:\n    def save(self): ...\n\nclass Create(Base): ...\n",
    "py/child.py": "from py.base import Base\n\nclass Child(Base):\n    def save(self): ...\n",
    "py/api.py": "from py.base import Create\n\ndef post(body: Create): ...\n",
    "ts/port.ts": "export interface Port {\n  dock(): void\n}\n",
    "ts/harbour.ts": 'import { Port } from "./port"\nexport class Bay implements Port {\n  dock() {}\n}\n',
    "rs/Cargo.toml": '[package]\nname = "rs"\n',
    "rs/src/lib.rs": "mod square;\npub trait Shape {\n    fn area(&self) -> u8;\n}\n",
    "rs/src/square.rs": (
        "use crate::Shape;\nstruct Square;\nimpl Shape for Square {\n    fn area(&self) -> u8 { 1 }\n}\n"
    ),
    "go/go.mod": "module example.com/g\n",
    "go/sink.go": (
        "package g\n\ntype Sink interface {\n\tDrain() error\n}\n\ntype Hub struct {\n\tsink Sink\n}\n\n"
        "func (h *Hub) Stop() {\n\th.sink.Drain()\n}\n"
    ),
    "go/disk/disk.go": "package disk\n\ntype Disk struct{}\n\nfunc (d *Disk) Drain() error { return nil }\n",
    "py/alone.py": "def forlorn(): ...\n",
    "py/job.py": "def nightly_sweep(): ...\n",
    "deploy.yml": "run: py.job:nightly_sweep\npage: start.html\n",
    "start.html": "<p>Hello</p>\n",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("uses"))
    for path, text in FILES.items():
        repo.write(path, text)
    tools = Tools(repo)
    with tools.project:
        yield tools


def uses(server, symbol):
    return [(u["path"], u["line"], u["kind"]) for u in server.json("explore_uses", symbol=symbol)["uses"]]


def dependents(server, target):
    return {each["path"]: each["depth"] for each in server.json("explore_impact", file=target)["dependents"]}


def test_a_function_passed_as_a_value_is_used_even_if_a_test_calls_it(server):
    assert ("py/night.py", 7, "value") in uses(server, "Vault.purge")
    assert dependents(server, "Vault.purge") == {"py/night.py": 1, "tests/test_vault.py": 1}
    call_map = server.json("explore_graph", symbol="Vault.purge")
    assert [(link["symbol"], link["line"]) for link in call_map["mentions"]] == [("Night.plan", 7)]
    assert [link["symbol"] for link in call_map["callers"]] == ["test_it"]
    assert "Night.plan" in server.call("explore_symbol", name="Vault.purge")


def test_every_line_is_a_use(server):
    assert uses(server, "fmt") == [
        ("ts/fmt.ts", 3, "call"),
        ("ts/fmt.ts", 4, "call"),
        ("ts/fmt.ts", 7, "value"),
    ]


def test_a_constant_is_followed_through_a_barrel_and_not_into_a_comment(server):
    assert dependents(server, "LIMIT") == {"ts/a.ts": 1}
    assert server.json("explore_impact", file="LIMIT")["inText"] == [{"path": "ts/b.ts", "count": 1}]


@pytest.mark.parametrize(
    ("symbol", "path", "depth"),
    [
        ("Circle", "py/draw.py", 1),
        ("Base.save", "py/child.py", 1),
        ("Port.dock", "ts/harbour.ts", 1),
        ("Shape.area", "rs/src/square.rs", 1),
        ("Base", "py/api.py", 2),
    ],
)
def test_annotations_overrides_and_inheritance_are_dependencies(server, symbol, path, depth):
    assert dependents(server, symbol)[path] == depth


def test_go_types_implement_interfaces_without_saying_so(server):
    for symbol, subtype in (("Sink", "Disk"), ("Sink.Drain", "Disk.Drain")):
        assert [link["symbol"] for link in server.json("explore_graph", symbol=symbol)["subtypes"]] == [
            subtype
        ]
    callers = server.json("explore_graph", symbol="Disk.Drain")["callers"]
    assert [(link["symbol"], link["resolved"]) for link in callers] == [("Hub.Stop", False)]
    assert "Possibly used by: go/sink.go" in server.call("explore_impact", file="Disk.Drain")


@pytest.mark.parametrize("target", ["forlorn", "py/alone.py"])
def test_nothing_depends_on_a_word_that_stands_nowhere_else(server, target):
    assert "No other file depends on it." in server.call("explore_impact", file=target)


@pytest.mark.parametrize("target", ["nightly_sweep", "py/job.py", "start.html"])
def test_a_name_in_a_setting_is_not_called_unused(server, target):
    answer = server.call("explore_impact", file=target)
    assert "deploy.yml (1)" in answer and "No other file depends on it" not in answer


def test_the_change_signal_finds_users_behind_a_barrel(repo):
    for path in ("ts/consts.ts", "ts/index.ts", "ts/a.ts", "ts/b.ts"):
        repo.write(path, FILES[path])
    repo.commit()
    repo.write("ts/consts.ts", "export const LIMIT = 4\n")
    found = repo.json("ci", "signal", "--diff", "HEAD")["dependents"]
    assert {each["path"]: each["depth"] for each in found} == {"ts/index.ts": 1, "ts/a.ts": 1, "ts/b.ts": 2}


def test_a_call_of_an_implied_getter_is_a_caller(repo):
    repo.write("Berth.java", "class Berth {\n  @Getter private String dock;\n}\n")
    repo.write("Pilot.java", "class Pilot {\n  void steer(Berth b) {\n    b.getDock();\n  }\n}\n")
    found = repo.json("explore", "--map", "Berth.getDock")
    assert ([link["symbol"] for link in found["callers"]], found["unattributed"]) == (["Pilot.steer"], 0)
