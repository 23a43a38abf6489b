"""Reading, writing and matching files, with no knowledge of git or of the settings.

Start with `reading.py`, which gives a file's text or the reason to skip it. It builds on `safe_io.py`, which
never follows a symlink, and on `decoding.py`. `globs.py` matches patterns, `paths.py` normalises paths, and
`walking.py` lists a folder where git can't.
"""
