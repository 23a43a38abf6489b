"""Finding credentials in text, so that no answer shows one.

Start with `masking.py`. It combines `shapes.py`, which recognises tokens and keys by their form, with
`assignments.py`, which finds values that are assigned to a name such as `password`. `names.py` judges the
names of variables and of files.
"""
