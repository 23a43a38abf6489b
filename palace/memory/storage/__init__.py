"""The seam to a database: one store, and SQLite or PostgreSQL behind it."""
