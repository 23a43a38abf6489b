"""The irreplaceable database: what agents and people have learned, and who is doing what."""
