"""What a teacher does while a class plays."""
