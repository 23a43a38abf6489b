"""A shop with a history, memory, and names that look like markup."""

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
