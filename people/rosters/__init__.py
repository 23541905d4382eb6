"""Importing a class from a spreadsheet."""
