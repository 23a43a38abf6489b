"""Finding a program without looking in the current folder, which may be the repository."""

import os


def find_program(name: str) -> str | None:
    """`shutil.which` obeys `.` in PATH, and on Windows tries the current folder first."""
    file = f"{name}.exe" if os.name == "nt" else name
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.path.isfile(path := os.path.join(folder, file)) and os.access(path, os.X_OK):
            return path
    return None
