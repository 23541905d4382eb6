"""Rooms that people make for talking, and what every room offers round its messages."""
