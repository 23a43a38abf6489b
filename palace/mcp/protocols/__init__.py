"""Other memory servers' tools, translated onto Palace's records. See docs/protocols.md."""
