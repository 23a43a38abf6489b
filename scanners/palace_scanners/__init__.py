"""Bytes in, facts out. Internal to Palace."""
