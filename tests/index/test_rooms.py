import json

import pytest

from palace.errors import PalaceError
from palace.index.floor_plan import FloorPlan
from palace.index.rooms.detection import MAX_ROOMS
from palace.operations.admin.init import init
from palace.operations.code.rooms import list_rooms, room_contents
from palace.project import Project
from palace.workspace.config.settings import CuratedRoom
from palace_outputs.render.terminal import to_terminal

MONOREPO = {
    "package.json": '{"description": "The Acme shop.", "workspaces": ["apps/*", "packages/*"]}',
    "packages/ui/package.json": json.dumps(
        {"name": "@acme/ui", "description": "Shared widgets. Themed.", "exports": {".": "./dist/kit.js"}}
    ),
    "packages/ui/src/kit.ts": "export const kit = 1\n",
    "packages/ui/src/button.ts": "export class Button {}\n",
    "apps/web/package.json": "{ broken",
    "apps/web/README.md": "# web\n\n[![ci](a.svg)](b)\n\nThe [storefront](x) that `customers` see. More.\n",
    "apps/web/src/main.ts": "import { Button } from '../../../packages/ui/src/button'\n",
    "apps/web/src/routes.ts": "export const routes = []\n",
    "apps/web/src/a.test.ts": "import '../../../tools/seed'\n",
    "tools/seed.ts": "export function seed() {}\n",
    "services/billing/pyproject.toml": '[project.scripts]\nbill = "billing.run:go"\n',
    "services/billing/src/billing/__init__.py": '"""Invoices and payments.\n\nMore."""\n',
    "services/billing/src/billing/run.py": "def go(): pass\n",
    "examples/one/package.json": "{}",
    "examples/one/index.js": "one()\n",
    "examples/two/package.json": "{}",
    "examples/two/index.js": "two()\n",
}


def project_with(repo, files):
    for path, text in files.items():
        repo.write(path, text)
    return Project(repo.root)


def rooms_of(project):
    with project.operation():
        return {room.name: room for room in list_rooms(project).rooms}


def modules(*folders, count=2, suffix="py"):
    return {f"{folder}/m{n}.{suffix}": "// x\n" for folder in folders for n in range(count)}


def test_a_monorepo_has_a_room_for_each_package(repo):
    rooms = rooms_of(project_with(repo, MONOREPO))
    assert {name: (room.summary, room.entry_points[0]) for name, room in rooms.items()} == {
        "billing": ("Invoices and payments.", "services/billing/src/billing/run.py"),
        "examples": ("Examples.", "examples/one/index.js"),
        "root": ("The Acme shop.", "package.json"),
        "tools": ("Provides seed.", "tools/seed.ts"),
        "ui": ("Shared widgets.", "packages/ui/src/kit.ts"),
        "web": ("The storefront that customers see.", "apps/web/src/main.ts"),
    }
    assert rooms["web"].depends_on == ["ui"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.py": "x = 1\n"}, ["root"]),
        (modules("src"), ["src"]),
        (modules("src/shop") | modules("tests/a", "tests/b"), ["shop", "tests"]),
        (
            modules("src/main/java/com/x/web", "src/main/java/com/x/db", "src/test/java/x", suffix="java"),
            ["db", "test", "web"],
        ),
        (
            modules("core/src/main/java/com/x", "cli/src/main/java/com/y", suffix="java")
            | modules("core/src/main/java/com/x", count=12, suffix="java")
            | {"core/pom.xml": "<project/>", "cli/pom.xml": "<project/>"},
            ["cli", "core"],
        ),
        (modules("cmd/serve", "cmd/sync", "store", count=1, suffix="go"), ["cmd/serve", "cmd/sync", "store"]),
        (modules("app", "app/db", "app/web", "app/locale/de", "app/locale/fr"), ["app", "db", "web"]),
        (modules("root", "other") | {"a.py": "x = 1\n"}, ["other", "root", "root/"]),
        (
            modules("apps/core", "packages/core")
            | {"apps/core/package.json": "{}", "packages/core/package.json": "{}"},
            ["apps/core", "packages/core"],
        ),
    ],
)
def test_names_are_short_and_unique(repo, files, expected):
    assert list(rooms_of(project_with(repo, files))) == expected


def test_many_packages_still_fit_on_two_screens(repo):
    project = project_with(
        repo, {f"packages/p{n}/{f}": "{}" for n in range(60) for f in ("package.json", "a.js")}
    )
    rooms = list_rooms(project)
    assert len(rooms.rooms) == MAX_ROOMS
    assert sum(room.file_count for room in rooms.rooms) == 120
    assert len(to_terminal(rooms, False, 80).splitlines()) <= 80


def test_a_licence_header_is_not_a_summary(repo):
    files = {
        "pay/__init__.py": '"""Copyright 2020 Acme Inc."""\n',
        "pay/card.py": "class Card: pass\n",
        "forms/__init__.py": "",
        "forms/base.py": 'class Form:\n    """A set of fields."""\n',
    }
    rooms = rooms_of(project_with(repo, files))
    assert (rooms["pay"].summary, rooms["forms"].summary) == ("Provides Card.", "Form: A set of fields.")


def test_a_crate_is_summarised_from_below_its_title(repo):
    lib = "//! # Shop\n//!\n//! Carts and ***check***outs.\n\npub struct Cart;\n"
    room = rooms_of(project_with(repo, {"Cargo.toml": "", "src/lib.rs": lib}))["src"]
    assert (room.summary, room.entry_points) == ("Carts and checkouts.", ["src/lib.rs"])


def test_a_room_is_also_found_by_its_folder(repo):
    project = project_with(repo, MONOREPO)
    assert {room_contents(project, n).room.name for n in ("UI", "packages/ui", "./packages/ui/")} == {"ui"}
    with pytest.raises(PalaceError, match="no room called"):
        room_contents(project, "packages/nothing")


def test_init_reproduces_the_detected_rooms(repo):
    project = project_with(repo, MONOREPO | modules(*(f"packages/ui/src/{x}" for x in "abc"), count=5))
    before = {name: room_contents(project, name).files for name in rooms_of(project)}
    assert "ui/a" in before
    init(project)
    after = rooms_of(project)
    assert after["ui"].curated
    assert {name: room_contents(project, name).files for name in after} == before


def test_an_incremental_scan_gives_the_rooms_of_a_fresh_one(repo):
    project = project_with(repo, MONOREPO)
    rooms_of(project)
    (repo.root / "packages/ui/package.json").unlink()
    repo.write("packages/cli/run.js", "function main() {}\n")
    incremental = rooms_of(project)
    project.index.scan(full=True)
    assert "cli" in incremental
    assert rooms_of(project) == incremental


def test_the_most_specific_claim_wins_whether_plain_or_wild():
    plan = FloorPlan(
        {"lib": "lib"},
        [
            CuratedRoom("app", include_globs=("app/**",)),
            CuratedRoom("views", include_globs=("app/**/views.py", "app/pages")),
            CuratedRoom("start", entry_points=("app/shop/deep/views.py", "main.py")),
        ],
    )
    expected = {
        "app/a.py": "app",
        "app/shop/views.py": "views",
        "app/pages/x/a.py": "views",
        "app/shop/deep/views.py": "start",
        "lib/main.py": "start",
        "lib/app/a.py": "lib",
        "apple/a.py": "root",
    }
    assert {path: plan.room_of(path) for path in expected} == expected
    assert all(path.startswith(plan.prefixes(room)) for path, room in expected.items())
