"""All compiled code. It sees only arrays and numbers, and imports nothing else of ours."""
