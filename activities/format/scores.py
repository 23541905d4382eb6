"""What a bucket earns by its name alone."""

PASSING_SCORE = 0.6
NON_ANSWERS = frozenset({"off_topic", "limited_effort", "asking_clarifying_questions", "set_language", "exit"})


def score_by_name(bucket: str) -> float | None:
    if bucket.startswith(("correct", "excellent")):
        return 1.0
    if bucket.startswith("partial") or bucket == "close":
        return 0.5
    if bucket.startswith(("incorrect", "wrong_")):
        return 0.0
    return None


def asks_for_help(bucket: str) -> bool:
    return "hint" in bucket or "help" in bucket


def is_non_answer(bucket: str) -> bool:
    """By its name, an answer in this bucket is no try at the question."""
    return bucket in NON_ANSWERS or asks_for_help(bucket)
