"""The repository on disk: its root, files, git history, settings and secrets.

Start with `workspace.py`, whose `Workspace` is the folder that Palace works on, and `listing.py`, which says
what files it holds. `files/` reads and writes safely, `config/` parses the settings, `git/` runs git, and
`secrets/` masks credentials. A repository is untrusted input throughout.
"""
