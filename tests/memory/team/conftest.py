import pytest


@pytest.fixture(params=["sqlite", "postgres"])
def backend(request):
    """Name it before `tools`, which reads the environment."""
    if request.param == "postgres":
        request.getfixturevalue("postgres")
    return request.param
