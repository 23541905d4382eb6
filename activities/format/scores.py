"""What a bucket earns by its name alone."""

PASSING_SCORE = 0.6


def score_by_name(bucket: str) -> float | None:
    if bucket.startswith(("correct", "excellent")):
        return 1.0
    if bucket.startswith("partial") or bucket == "close":
        return 0.5
    if bucket.startswith(("incorrect", "wrong_")):
        return 0.0
    return None
