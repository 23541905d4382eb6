"""How likely each option is, by its name."""

Shares = dict[str, float]


def likeliest(shares: Shares) -> str:
    """Of those that tie, the first."""
    return max(shares, key=shares.__getitem__)
