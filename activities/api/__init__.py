"""Deciding and planning for other programs, and the tokens that they call with."""
