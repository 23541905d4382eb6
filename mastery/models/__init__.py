from mastery.models.courses import Course, CourseVersion, Item, Offering, Part, Skill
from mastery.models.evidence import Completion, Evidence, Mastery

__all__ = [
    "Completion",
    "Course",
    "CourseVersion",
    "Evidence",
    "Item",
    "Mastery",
    "Offering",
    "Part",
    "Skill",
]
