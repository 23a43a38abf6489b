"""Memory on its way in or out: exports, and the Go Mind Palace's database."""
