"""The repository on disk: its root, files, history, configuration and secrets."""
