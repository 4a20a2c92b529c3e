"""Fuzzy, overlapping communities by bacterial chemotaxis."""
