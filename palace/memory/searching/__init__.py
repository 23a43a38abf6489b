"""Finding records: by keywords, by meaning, and by the patterns of other protocols."""
