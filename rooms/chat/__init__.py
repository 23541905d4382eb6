"""Talking with people and models, which is never answering."""
