"""The routes of each framework.

A file in `routes/` holds one small application. A line `=== PATH` starts each file, and the text before
the first one lists every route as `METHOD ROUTE HANDLER`. All share one repository, each in its own folder.
"""

import re
from pathlib import Path

import pytest

from tests.support.repo import Repo
from tests.support.tools import Tools

FIXTURES = {file.stem: file.read_text("utf-8") for file in (Path(__file__).parent / "routes").glob("*.txt")}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("routes"))
    for name, text in FIXTURES.items():
        _, *parts = re.split(r"(?m)^=== (.+)\n", text)
        for path, content in zip(parts[::2], parts[1::2], strict=True):
            repo.write(f"{name}_app/{path}", content)
    repo.commit()
    tools = Tools(repo, "explore")
    with tools.project:
        yield tools


@pytest.mark.parametrize("name", sorted(FIXTURES))
def test_a_framework_lists_its_routes_and_no_others(server, name):
    routes = server.json("explore_routes", path=f"{name}_app", maxTokens=20000)["routes"]
    found = [f"{each['method']} {each['route']} {each['symbol']}".strip() for each in routes]
    assert sorted(found) == sorted(FIXTURES[name].partition("===")[0].strip().splitlines())


def test_a_repository_with_no_framework_has_no_routes(shop):
    assert shop.json("explore", "--routes")["routes"] == []
