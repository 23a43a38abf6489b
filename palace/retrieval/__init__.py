"""Questions about the code: ranking, the graph, and packing within a budget."""
