"""Turns questions written for other programs into activities. Nothing here needs Django."""

from activities.importers.converting import SUFFIXES, Converted, convert
from activities.importers.questions import NotImportable

__all__ = ["SUFFIXES", "Converted", "NotImportable", "convert"]
