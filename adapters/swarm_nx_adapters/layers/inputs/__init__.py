"""The inputs that only layers take. A result reads its network again with them too."""
