"""Finding credentials in text, so that no answer shows one.

Start with `masking.py`. It combines `shapes.py`, which recognises tokens and keys by their form, with
`bindings.py`, which finds the literal that is bound or passed to a name such as `password`. `names.py` judges
the names of variables and of files, and `values.py` judges how much a literal looks like a secret.

The scan masks each file once, and `answers.py` masks all other text on its way out. Code that builds an
answer has to mask text only if it cuts or splits text that doesn't come from the index.
"""
