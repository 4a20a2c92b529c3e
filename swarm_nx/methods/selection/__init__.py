"""Descriptor selection for PLS regression, by monarch butterflies."""
