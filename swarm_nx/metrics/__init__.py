"""Scores of a grouping, against a graph or a reference."""
