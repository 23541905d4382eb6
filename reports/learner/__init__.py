"""What one learner knows, for them and for their teachers."""
