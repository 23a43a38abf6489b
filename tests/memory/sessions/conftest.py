import pytest

from support.tools import Tools


@pytest.fixture
def other(shop):
    """A second server on the same repository."""
    server = Tools(shop)
    yield server
    server.project.close()
