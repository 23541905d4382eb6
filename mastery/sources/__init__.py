"""The documents that a course rests on: reading them, keeping them and finding passages in them."""
