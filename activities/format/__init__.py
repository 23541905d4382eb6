"""Reading and validating activity files. Nothing here needs Django."""

from activities.format.decoding import MAX_BYTES, UnreadableFile, decode
from activities.format.definitions import END, RETRY_NAMES, Activity
from activities.format.places import Position
from activities.format.problems import Problem
from activities.format.reading import Reading, read_activity, read_file

__all__ = [
    "END",
    "MAX_BYTES",
    "RETRY_NAMES",
    "Activity",
    "Position",
    "Problem",
    "Reading",
    "UnreadableFile",
    "decode",
    "read_activity",
    "read_file",
]
