"""What a room does when the model doubts a grade, or a student does."""
