"""Typed documents and their renderings. Internal to Palace; the JSON is the contract."""
