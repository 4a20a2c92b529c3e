"""The evidence for a partition: its terms, and the moves that raise it."""
