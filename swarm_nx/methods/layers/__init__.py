"""Communities across layers, whose nodes are copies: one for a node in each of its layers."""
