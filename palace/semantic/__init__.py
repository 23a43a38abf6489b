"""Turns text into vectors and keeps them, so that memory can be searched by meaning.

Start at `model.py`, which loads the embedding model; `lance.py` stores vectors in LanceDB. Both import their
libraries only when used, because those are slow to load and come with the optional `semantic` extra.
"""
