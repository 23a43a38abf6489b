"""Embeddings and LanceDB. Only `availability` may be imported without the `semantic` extra."""
