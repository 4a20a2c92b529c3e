"""Each paper's own experiments, rerun beside our default."""
