"""The pages where teachers make courses."""
