"""Cross-validated partial least squares, and the search for its best subsets of columns."""
