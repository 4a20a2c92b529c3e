"""Results that carry the caller's own labels."""
