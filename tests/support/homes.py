"""A home folder of a test's own, for settings that belong to the user."""

import os
import sysconfig
from pathlib import Path

import pytest


def scratch_home(folder: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """It also puts the `palace` under test first on PATH."""
    home = folder / "home"
    home.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("XDG_CONFIG_HOME", "APPDATA", "WIN_PD_OVERRIDE_APPDATA"):
        monkeypatch.setenv(name, str(home / ".config"))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    return home


def files_in(folder: Path) -> dict[str, bytes | None]:
    """Each file's bytes, and None for each folder. Git's own are left out."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
        if ".git" not in path.relative_to(folder).parts
    }
