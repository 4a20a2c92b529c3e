"""The public functions, one file a method."""
