"""A change in ranking must show in review, as a change to rankings.txt."""

import difflib
import os

import pytest

from rankings.record import COMMAND, PACKAGES, RANKINGS, archive_of, present_rankings


def test_rankings_are_as_recorded():
    if not all(archive_of(package).exists() for package in PACKAGES):
        stop = pytest.fail if os.environ.get("PALACE_TEST_RANKINGS") else pytest.skip
        stop(f"the packages to search are not downloaded: run `{COMMAND} download`, as .ci/run does")
    recorded, present = RANKINGS.read_text("utf-8").splitlines(), present_rankings().splitlines()
    if diff := "\n".join(difflib.unified_diff(recorded, present, "recorded", "present", n=5, lineterm="")):
        pytest.fail(f"{diff}\n\nIf this change is intended, run `{COMMAND} rewrite`.", pytrace=False)
