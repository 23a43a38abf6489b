"""The files that usually change together with the changed ones, but are not in the change."""

from collections import Counter
from collections.abc import Collection, Iterable

from palace.index.snapshot import Index
from palace_outputs.documents.code.review import Companion

RECENT_COMMITS = 30
MAX_COMMIT_FILES = 20
"""A commit with more files is a sweep, and says little about which of them belong together."""
MIN_TIMES, MIN_SHARE = 3, 0.5


def companions_of(index: Index, edited: Iterable[str], changed: Collection[str]) -> list[Companion]:
    """Each file once, with the edited file that it follows most closely. The closest come first."""
    history, found = index.history, []
    for path in edited:
        small = [
            commit for commit in history.commits_of(path) if history.file_count(commit) <= MAX_COMMIT_FILES
        ]
        commits = small[-RECENT_COMMITS:]
        shared = Counter(other for commit in commits for other in history.files_of(commit))
        found += [
            Companion(path=other, changes_with=path, times=times, commits=len(commits))
            for other, times in shared.items()
            if times >= max(MIN_TIMES, MIN_SHARE * len(commits))
            and other not in changed
            and other in index.catalog.by_path
        ]
    closest: dict[str, Companion] = {}
    for each in sorted(found, key=lambda each: (-each.times / (each.commits + 2), each.path)):
        closest.setdefault(each.path, each)
    return list(closest.values())
