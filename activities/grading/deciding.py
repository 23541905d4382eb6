"""Choose among options for an answer. The cheapest stage that is sure wins."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from django.conf import settings

from activities.engine import TurnFailed
from activities.engine.requests import Question
from activities.grading import builtin, copying, outside
from activities.grading.examples import LEAST_EXAMPLES, Example, confirmed_bucket, for_prompt
from activities.grading.roles import can_refuse, refusal, roles_of
from activities.grading.shares import Shares, likeliest
from activities.llm import endpoints, prompts
from activities.llm.gateway import RequestRefused

if TYPE_CHECKING:
    from activities.grading.learner import Opinion

SURE = 0.7
SURE_COMPARED = 0.75  # with a model answer and enough examples
SURE_WITHOUT_MODEL = 0.8
# The part of an option's probability that counts towards another which comes to the same thing.
ALIKE_CREDIT = 0.25


@dataclass(frozen=True)
class Decision:
    option: str  # the likeliest
    probabilities: Shares  # of the options for which they are known; empty when confidence is unknown
    sure: bool  # False when the evidence is insufficient
    stage: str  # "rule", "confirmed", "examples" or "model"
    model: str = ""
    prompt_version: str = ""
    rendered_input: str = ""


def decide(
    instructions: str,
    state: dict[str, Any],
    options: list[str],
    answer: str,
    *,
    question: str = "",
    examples: Sequence[Example] = (),
    model: str = "",
    context: str = "",
    roles: dict[str, str] | None = None,
    alike: Callable[[str], Collection[str]] = lambda option: (),
) -> Decision:
    """Raises ModelUnavailable if the answer should wait, and TurnFailed if that would not help.

    A step knows its buckets' `roles`, and which others are `alike` in effect. Without one, the names are all there is.
    """
    asked = Question("", context, instructions, question, options, state, model)
    roles = roles or roles_of(None, options)
    examples = [example for example in examples if example.bucket in options]
    endpoint = endpoints.resolve(model)

    def judged(shares: Shares, bar: float) -> tuple[str, Shares, bool]:
        best = likeliest(shares)
        short = bar - shares[best]
        return best, shares, short <= 0 or ALIKE_CREDIT * sum(shares.get(name, 0) for name in alike(best)) >= short

    if (option := confirmed_bucket(examples, answer)) is not None:
        return Decision(option, {option: 1.0}, True, "confirmed")
    # A hashtag is left for an outside server to judge, but the built-in model would take it for the word.
    plain = answer.replace("#", " ") if endpoint.builtin else answer
    trick = copying.earns_nothing(plain, question, roles)
    if trick and len(options) > 1 and not can_refuse(roles):
        raise TurnFailed(outside.NOT_SORTED, outside.NO_BUCKET_FOR_A_MISS)
    if trick or (endpoint.builtin and len(options) == 1):
        return Decision(refusal(roles), {refusal(roles): 1.0}, True, "rule")

    version = prompts.version("classify")
    opinion = (endpoint.builtin and _compared(asked, roles, examples, answer)) or _opinion(
        asked, roles, examples, answer
    )
    if opinion and opinion.stands_alone and not copying.mentions_marking(answer):
        option, shares, sure = judged(opinion.probabilities, SURE_WITHOUT_MODEL)
        if sure:
            return Decision(option, shares, True, "examples", settings.EMBEDDING_MODEL, version)

    shown, blend = for_prompt(examples, options), opinion.blend if opinion else dict
    try:
        if opinion and opinion.suffices:
            shares = builtin.screened(endpoint, asked, roles, answer, opinion.probabilities)
            return Decision(*judged(shares, SURE_COMPARED), "examples", settings.ENTAILMENT_MODEL, version)
        if endpoint.builtin:
            shares, messages = builtin.sort(endpoint, asked, roles, answer, shown, blend)
            verdict = judged(shares, SURE)
        else:
            option, shares, messages = outside.sort(
                endpoint, asked, roles, answer, shown, blend, lambda shares: judged(shares, SURE)[2]
            )
            verdict = judged(shares, SURE) if shares else (option, {}, True)
    except RequestRefused as error:
        raise TurnFailed(outside.NOT_SORTED, str(error)) from None
    return Decision(*verdict, "model", endpoint.model, version, "\n\n".join(each["content"] for each in messages))


def _compared(question: Question, roles: dict[str, str], examples: list[Example], answer: str) -> "Opinion | None":
    from activities.grading import comparing, embedding, entailment, model_answer  # slow to import

    if (wanted := model_answer.given_in(question.instructions, roles)) is None:
        return None
    reader, encoder = entailment.reader(), embedding.encoder()
    if reader is None or encoder is None:
        return None
    compare = partial(model_answer.compare, reader.read, encoder.vector, question.question, wanted)
    return comparing.opinion(compare, encoder.vector, question, roles, examples, answer)


def _opinion(question: Question, roles: dict[str, str], examples: list[Example], answer: str) -> "Opinion | None":
    if len(examples) < LEAST_EXAMPLES or copying.mentions_marking(answer):
        return None
    from activities.grading import embedding, learner  # numpy and the rest are slow to import

    encoder = embedding.encoder()
    return learner.opinion(encoder.vector, question, roles, examples, answer) if encoder else None
