"""The rebuildable database of what is in the code."""
