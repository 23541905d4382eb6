from hypothesis import given, settings
from hypothesis import strategies as st

from activities.llm.builtin.prefixes import Prefixes


def remember(prefixes, tokens):
    start = len(prefixes.find(tokens))
    prefixes.extend(tokens, start, [tokens[: n + 1] for n in range(start, len(tokens))])


def test_prompts_share_their_beginning_and_the_oldest_end_goes_first():
    prefixes = Prefixes(6)
    for prompt in ("abcd", "abxy", "abcd", "abq"):
        remember(prefixes, prompt)
    assert [len(prefixes.find(prompt)) for prompt in ("abcd", "abxy", "abq", "b")] == [4, 3, 3, 0]


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.text("abc", max_size=8), max_size=12))
def test_every_state_kept_is_reachable_and_belongs_to_its_prefix(prompts):
    prefixes = Prefixes(8)
    for prompt in prompts:
        remember(prefixes, prompt)
        assert [node.state for node in prefixes.find(prompt)] == [prompt[: n + 1] for n in range(len(prompt))]
        assert len(prefixes.nodes) <= 8
        assert {node for each in prompts for node in prefixes.find(each)} == set(prefixes.nodes.values())
