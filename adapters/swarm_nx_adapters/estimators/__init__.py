"""scikit-learn estimators: thin classes over the public functions."""
