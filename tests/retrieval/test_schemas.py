"""Definitions in SQL, Protobuf, GraphQL and Terraform, and the code that uses them by name."""

import random

import pytest

from palace.operations.code.uses import list_uses
from palace.project import Project
from palace_scanners.scanner import scan_text
from support.repo import Repo
from support.tools import Tools

SCHEMAS = {
    "db/schema.sql": (
        """\
-- Who has joined. Don't create table ghost (a int);
CREATE TABLE IF NOT EXISTS public."members" (
  HOME_TOWN text DEFAULT 'a, b (', -- not, this
  key varchar(20), [size] numeric(4, 2),
  PRIMARY KEY (key), KEY by_town (home_town)
);
alter table members add column age int, add constraint c check (age > 0), rename size to width;
create or replace view {{schema}}.adults as select * from members;
create function total() returns int as $$ create table inner_one (a int); $$ language sql;
""",
        "members members.HOME_TOWN members.key members.size members.age members.width adults total",
    ),
    "api/shop.proto": (
        """\
message Order { // message Ghost {}
  option deprecated = 1;
  reserved 2, 3;
  repeated a.Item line_items = 1 [json_name = "}"];
  oneof pay { map<string, int32> cards = 4; }
  enum State { NEW = 0; }
}
service Shop { rpc PlaceOrder(stream Order) returns (Order) {} }
""",
        "Order Order.line_items Order.cards Order.State Order.State.NEW Shop Shop.PlaceOrder",
    ),
    "api/shop.graphql": (
        '''\
"""type Ghost { a: Int }"""
type Cart implements A & B @key(fields: "id") {
  items(first: Int = 1): [Item!]! @deprecated(reason: "x")
  type: String
}
extend type Query { cart: Cart }
enum Size { BIG @old SMALL }
union Any = Cart | Item
query MyCart($id: ID) { cart { alias: type } }
''',
        "Cart Cart.items Cart.type Query.cart Size Size.BIG Size.SMALL Any MyCart",
    ),
    "infra/main.tf": (
        """\
variable "region" {}
resource "aws_instance" "web" {
  name = "${lookup(var.region, "}")}-{"
  data = <<-END
    } variable "ghost" {}
  END
}
data "aws_ami" "base" {}
locals {
  tags = { team = "a" }
}
module "net" { source = "./net" }
output "ip" { value = aws_instance.web.ip }
""",
        "region aws_instance.web aws_ami.base tags net ip",
    ),
}
CODE = {
    "app/store.py": 'def f(o):\n    run("SELECT home_town FROM members")\n    return o.line_items\n',
    "app/client.go": "package app\n\nfunc send(c C, o O) {\n\tc.PlaceOrder(o.GetLineItems())\n}\n",
    "web/cart.ts": "export const cart = run(`MyCart`);\n",
    "README.md": "All members are welcome.\n",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("schemas"))
    for path, text in ({path: text for path, (text, _) in SCHEMAS.items()} | CODE).items():
        repo.write(path, text)
    with Project(repo.root) as opened:
        yield opened


@pytest.mark.parametrize("path", SCHEMAS)
def test_declarations_are_symbols(path):
    text, names = SCHEMAS[path]
    assert [symbol.qualified for symbol in scan_text(path, text)[1].symbols] == names.split()


def test_a_table_has_its_lines_and_its_comment():
    table = scan_text("a.sql", SCHEMAS["db/schema.sql"][0])[1].symbols[0]
    assert (table.first_line, table.line, table.end_line) == (1, 2, 6)
    assert table.doc.startswith("Who has joined")


@pytest.mark.parametrize("path", SCHEMAS)
def test_a_damaged_file_has_symbols_within_its_lines(path):
    chance, whole = random.Random(1), SCHEMAS[path][0]
    for _ in range(200):
        text = whole[: chance.randrange(len(whole))] + whole[chance.randrange(len(whole)) :]
        for symbol in scan_text(path, text)[1].symbols:
            assert symbol.name
            assert 1 <= symbol.first_line <= symbol.line <= symbol.end_line <= text.count("\n") + 1


@pytest.mark.parametrize(
    ("name", "places"),
    [
        ("members.home_town", {"app/store.py:2", "db/schema.sql:5"}),
        ("Order.line_items", {"app/store.py:3", "app/client.go:4"}),
        ("PlaceOrder", {"app/client.go:4"}),
        ("MyCart", {"web/cart.ts:1"}),
        ("region", {"infra/main.tf:3"}),
        ("aws_instance.web", {"infra/main.tf:13"}),
    ],
)
def test_code_with_the_name_is_a_possible_use(project, name, places):
    uses = list_uses(project, name).uses
    assert {f"{use.path}:{use.line}" for use in uses} == places
    assert not any(use.resolved for use in uses)


def test_prose_with_the_name_is_counted_as_text(project):
    assert [(each.path, each.count) for each in list_uses(project, "members").in_text] == [("README.md", 1)]


@pytest.mark.parametrize("path", [*SCHEMAS, "README.md"])
def test_every_symbol_can_be_asked_about_beside_code_of_the_same_name(repo, path):
    text = SCHEMAS[path][0] if path in SCHEMAS else "# Shop\n\n## Orders\n\nOrders are final.\n"
    symbols = scan_text(path, text)[1].symbols
    repo.write(path, text)
    methods = "".join(f"    def {symbol.name}(self):\n        return 1\n" for symbol in symbols)
    repo.write("app/server.py", f"class Server:\n{methods}")
    tools = Tools(repo, "all")
    with tools.project:
        for symbol in symbols:
            assert "app/server.py" in tools.call("explore_context", goal=f"Server.{symbol.name}")
            for tool in ("explore_uses", "explore_graph"):
                assert symbol.name in tools.call(tool, symbol=symbol.qualified, file=path)
                assert symbol.name in tools.call(tool, symbol=f"Server.{symbol.name}")
