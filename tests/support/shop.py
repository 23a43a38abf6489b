"""A small project in several languages, for tests that need something to find."""

FILES = {
    "README.md": "# Shop\n\nSells things online.\n\n## Deploying\n\nRun the release script.\n",
    "shop/__init__.py": '"""The storefront."""\n',
    "shop/auth/__init__.py": '"""Signing in and out."""\n',
    "shop/auth/login.py": '''\
"""Checks who a user is."""
from shop.auth.tokens import make_token


def login(user, password):
    """Sign a user in and return a session token."""
    if not user.check_password(password):
        raise PermissionError("wrong password for this account")
    return make_token(user)
''',
    "shop/auth/tokens.py": """\
import hashlib

LIFETIME_SECONDS = 3600


def make_token(user):
    return hashlib.sha256(user.name.encode()).hexdigest()
""",
    "shop/cart/__init__.py": '"""Baskets and their prices."""\n',
    "shop/cart/basket.py": '''\
from shop.auth.login import login


class Cart:
    """What a customer is about to buy."""

    def __init__(self):
        self.items = []

    def total(self):
        return sum(item.price for item in self.items)

    def checkout(self, user, password):
        login(user, password)
        return self.total()
''',
    "tests/test_basket.py": """\
from shop.cart.basket import Cart


def test_empty_cart_total():
    assert Cart().total() == 0
""",
    "web/invoice.ts": """\
import { rate } from "./rate"

/** Adds tax to an amount. */
export function bill(amount: number): number {
  return amount * (1 + rate())
}
""",
    "web/rate.ts": "export const rate = () => 0.2\n",
    "deploy.yaml": "replicas: 3\nmax_surge_percent: 25\nmode: dry-run\n",
}


def build(repo):
    for path, text in FILES.items():
        repo.write(path, text)
    repo.commit("Open the shop")
    return repo
