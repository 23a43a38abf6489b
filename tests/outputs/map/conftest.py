"""Two repositories to draw: a shop with names that look like markup, and a studio with rooms in rooms."""

import json
import os

import pytest

from support.repo import Repo
from support.shop import build

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"> <!-- $data"
ODD_ROOM = 'a"]-->b[<b>`c`</b> direction TB'


@pytest.fixture(scope="session")
def markup() -> str:
    return MARKUP


@pytest.fixture(scope="session")
def odd_room() -> str:
    return ODD_ROOM


@pytest.fixture(scope="session")
def lived_in(tmp_path_factory: pytest.TempPathFactory) -> Repo:
    """Shared: tests only draw it."""
    from palace.operations.notes.postmortems import store_postmortem
    from palace.operations.notes.store import store_note
    from palace.project import Project

    repo = build(Repo.create(tmp_path_factory.mktemp("map") / "shop"))
    rooms = {"auth": "shop/auth/**", "cart": "shop/cart/**", ODD_ROOM: "web/**"}
    for number, (name, glob) in enumerate(rooms.items()):
        room = {"name": name, "includeGlobs": [glob], "summary": f"{MARKUP} ghp_{'a1B2' * 9}"}
        repo.write(f".palace/rooms/{number}.jsonc", json.dumps(room))
    repo.write("shop/auth/vault.py", "from shop.cart.basket import Cart\n")
    repo.write("shop/auth/test_login.py", "from shop.cart.basket import Cart\n" + "assert Cart\n" * 500)
    with Project(repo.root) as project:
        store_note(
            project, f"Tokens are hashes. {MARKUP}", scope_path="shop/auth/tokens.py", symbol="make_token"
        )
        store_note(project, "Rotate the vault yearly.", scope_path="shop/auth/vault.py")
        store_note(project, "Prices are in cents.", scope="room", scope_path="cart")
        files = ["shop/cart/basket.py", "shop/auth/vault.py"]
        store_postmortem(project, "Charged twice", "A retry paid again.", files=files)
    config = {"project": {"name": MARKUP}, "guardrails": {"doNotTouchGlobs": ["**/vault.py"]}}
    repo.write(".palace/palace.jsonc", json.dumps(config))
    repo.commit()
    repo.write("shop/auth/tokens.py", "def make_token(user):\n    return user.name\n")
    repo.write("shop/auth/vault.py", "KEYS = []\n")
    os.remove(repo.root / "web/invoice.ts")
    repo.commit()
    return repo


STUDIO_ROOMS = {
    "editor": 900,
    "editor/components": 4000,
    "editor/components/ColorPickerDialog": 3,
    "editor/components/ColorPickerPopover": 3,
    "editor/components/color-picker-presets": 3,
    "editor/utils": 30,
    "plugins/export/svg": 20,
    "plugins/export/png": 20,
    "server": 200,
    "utils": 30,
    **{f"internationalization{number}": 3 for number in range(20)},
}
"""Each room's lines: a few rooms are huge, and many tiny ones have long names that start alike."""

STUDIO_ROUTES = """\
from flask import Flask

app = Flask(__name__)

@app.get("/drawings/<img>")
def show_drawing(img):
    return img

@app.post("/drawings")
def save_drawing():
    return ""
"""


@pytest.fixture(scope="session")
def studio(tmp_path_factory: pytest.TempPathFactory) -> Repo:
    """The last commit changes ten rooms, and puts the two oldest of the server's eight notes in doubt."""
    from palace.operations.notes.store import store_note
    from palace.project import Project

    repo = Repo.create(tmp_path_factory.mktemp("map") / "studio")
    for number, (name, lines) in enumerate(STUDIO_ROOMS.items()):
        repo.write(
            f".palace/rooms/{number}.jsonc", json.dumps({"name": name, "includeGlobs": [f"{name}/**"]})
        )
        repo.write(f"{name}/main.py", "SIZE = 1\n" * lines)
    repo.write("server/app.py", STUDIO_ROUTES)
    repo.write("server/tls.py", "import utils.main\n\ndef handshake():\n    return 1\n")
    repo.write("server/test_tls.py", "import server.tls\n")
    repo.write("editor/tls_badge.py", "SECURE = True\n" * 40)
    repo.commit()
    with Project(repo.root) as project:
        for content in ("The handshake is retried.", "Old clients fail here."):
            store_note(project, content, scope_path="server/tls.py", symbol="handshake")
        for topic in ("Logging", "Deployment", "Backups", "Timeouts", "Caching", "Billing"):
            store_note(project, f"{topic}: settled.", kind="decision", scope="room", scope_path="server")
    repo.write("server/tls.py", "import utils.main\n\ndef handshake(client):\n    return client.greet()\n")
    for number in range(9):
        repo.write(f"internationalization{number}/main.py", "SIZE = 2\n" * 3)
    repo.commit()
    return repo
