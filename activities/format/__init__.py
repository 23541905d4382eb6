"""Reading and validating activity files."""
