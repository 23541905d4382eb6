from mastery.models.courses import Course, CourseVersion, Item, Offering, Part, Skill
from mastery.models.evidence import Completion, Evidence, Mastery
from mastery.models.replies import CachedReply
from mastery.models.sources import Passage, Source

__all__ = [
    "CachedReply",
    "Completion",
    "Course",
    "CourseVersion",
    "Evidence",
    "Item",
    "Mastery",
    "Offering",
    "Part",
    "Passage",
    "Skill",
    "Source",
]
