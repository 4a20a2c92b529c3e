"""Every input check: native objects in, checked arrays out."""
