"""A throwaway repository, and the real program run inside it."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.schemas import validated

# -P keeps the sample repository's own modules off the import path, as the installed command does.
PALACE = [sys.executable, "-P", "-m", "palace"]


@dataclass(frozen=True)
class Repo:
    root: Path

    @classmethod
    def create(cls, root: Path) -> "Repo":
        root.mkdir(parents=True, exist_ok=True)
        repo = cls(root.resolve())
        repo.git("init", "-q")
        return repo

    def write(self, path: str, content: str | bytes) -> Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def git(self, *args: str) -> str:
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout.rstrip("\n")

    def commit(self, message: str = "change") -> str:
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def palace(
        self, *args: str, stdin: str | None = None, code: int | None = 0
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [*PALACE, *args],
            cwd=self.root,
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert "Traceback" not in done.stderr and "bug in Palace" not in done.stderr, done.stderr
        assert code in (None, done.returncode), f"exit code {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, *args: str, stdin: str | None = None, code: int = 0) -> dict[str, Any]:
        return validated(self.palace(*args, "--json", stdin=stdin, code=code).stdout)
