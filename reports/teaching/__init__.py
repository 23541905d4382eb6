"""What a class knows, and how it moved through an activity."""
