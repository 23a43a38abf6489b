"""The call graph. A scan stores what each file says; calls are bound here, when they are asked for.

An edge is a function of the current facts alone, so it can't be left behind by an incremental scan.
"""
