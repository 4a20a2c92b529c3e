"""Protein modules: weigh the evidence, search, then select."""
