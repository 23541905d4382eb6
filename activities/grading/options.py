"""Read each option's probability from a model's next tokens, without having it write anything."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

# Given the start of a reply, the likeliest next tokens and their probabilities.
NextTokens = Callable[[str], list[tuple[str, float]]]
# Options that begin alike are told apart, at the cost of another pass, only if together they are this likely.
WORTH_A_PASS = 0.05
END = "\n"


def probabilities(next_tokens: NextTokens, start: str, options: Sequence[str]) -> dict[str, float]:
    """How likely each option is to be the rest of the line, after `start` and a space."""
    return _shares(next_tokens, start, {option: f" {option}{END}" for option in options}, 1.0)


def _shares(next_tokens: NextTokens, start: str, rests: dict[str, str], share: float) -> dict[str, float]:
    if len(rests) == 1 or share < WORTH_A_PASS:
        return dict.fromkeys(rests, share / len(rests))
    tokens = next_tokens(start)
    fitting: dict[str, float] = defaultdict(float)
    for token, probability in tokens:
        text = token if token.strip("\n") else END  # the token that ends a reply has no text
        if any(rest.startswith(text) for rest in rests.values()):
            fitting[text] += probability
    # An option that is not among the likeliest tokens is less likely than all of them.
    floor = min((probability for _, probability in tokens), default=1) / 2 or math.ulp(0)
    unseen = [option for option, rest in rests.items() if not rest.startswith(tuple(fitting))]
    scale = share / (sum(fitting.values()) + floor * len(unseen))
    shares = {option: floor * scale if option in unseen else 0.0 for option in rests}
    for text, probability in fitting.items():
        following = {option: rest.removeprefix(text) for option, rest in rests.items() if rest.startswith(text)}
        for option, part in _shares(next_tokens, start + text, following, probability * scale).items():
            shares[option] += part
    return shares
