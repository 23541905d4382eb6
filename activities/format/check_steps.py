"""Checks that ids, buckets and the fields of each step agree with one another."""

from collections.abc import Collection, Iterable

from activities.format import conditions, patterns
from activities.format.definitions import Activity, MatchRule, Step
from activities.format.places import Places, steps_with_paths
from activities.format.problems import quote
from activities.format.tree import Mapping, Path

CONTENT_STEP_KEYS = {"step_id", "title", "content_blocks", "question", "next_section_and_step", "skill"}
MODEL_KEYS = ("classifier_model", "feedback_model")


def check(activity: Activity, places: Places, models: Collection[str] | None) -> None:
    _ids(places, "section", [(("sections", n, "section_id"), s.section_id) for n, s in enumerate(activity.sections)])
    for index, section in enumerate(activity.sections):
        steps = enumerate(section.steps)
        _ids(places, "step", [(("sections", index, "steps", n, "step_id"), step.step_id) for n, step in steps])
    _models(places, (), activity, models)
    for path, step in steps_with_paths(activity):
        _models(places, path, step, models)
        if step.question is None:
            _content_step(places, path, step)
        else:
            _question(places, path, step)
        _buckets(places, path, step)
        _deciders(places, path, step)
        _feedback_prompts(places, path, step)


def _ids(places: Places, kind: str, ids: list[tuple[Path, str]]) -> None:
    _unique(places, f"{kind} id", ids)
    for path, name in ids:
        if ":" in name:
            places.error(path, f"The {kind} id {quote(name)} contains a colon", "Use an underscore in its place")


def _unique(places: Places, kind: str, names: Iterable[tuple[Path, str]]) -> None:
    seen: dict[str, Path] = {}
    for path, name in names:
        if name and (first := seen.setdefault(name, path)) != path:
            line, _ = places.findings.line_and_column(places.offset(first))
            places.error(path, f"Duplicate {kind} {quote(name)}, first used on line {line}", "Rename or remove one")


def _models(places: Places, path: Path, holder: Activity | Step, models: Collection[str] | None) -> None:
    for key in MODEL_KEYS:
        if models is not None and (name := getattr(holder, key)) and name not in models:
            message = f"The model {quote(name)} is not configured, so the default model will be used"
            places.warning((*path, key), message, f"Remove this line, or name one of {', '.join(sorted(models))}")


def _content_step(places: Places, path: Path, step: Step) -> None:
    if places.is_blank((*path, "question")):
        return
    if not (places.is_given((*path, "content_blocks")) or places.is_blank((*path, "content_blocks"))):
        places.error(path, "This step has neither content_blocks nor a question", "Add one of them, or both")
    if idle := sorted(step.model_fields_set - CONTENT_STEP_KEYS - set(MODEL_KEYS)):
        message = f"This step has no question, so it ignores {', '.join(idle)}"
        places.warning((*path, idle[0]), message, "Add a question, or remove what is ignored", key=True)


def _question(places: Places, path: Path, step: Step) -> None:
    if not step.buckets:
        state = "empty" if places.node((*path, "buckets")) else "missing"
        fix = "List the kinds of answer, as in buckets: [correct, incorrect]"
        places.error((*path, "buckets"), f"A question needs 'buckets', which is {state}", fix)
    if not places.is_given((*path, "transitions")):
        fix = "Add transitions, with what happens for each bucket; {} takes the usual course"
        places.error((*path, "transitions"), "A question needs 'transitions', which is missing", fix)
    if not (step.tokens_for_ai.strip() or step.choices or step.match or step.code):
        message = "This question has no tokens_for_ai, so only the bucket names guide the model"
        if not places.is_blank((*path, "tokens_for_ai")):
            places.warning((*path, "question"), message, "Add tokens_for_ai, saying what goes in each bucket", key=True)
    if step.next_section_and_step:
        message = "A step with a question ignores its own next_section_and_step"
        places.warning((*path, "next_section_and_step"), message, "Move it into a transition", key=True)


def _buckets(places: Places, path: Path, step: Step) -> None:
    suggest, buckets = places.findings.suggest, set(step.buckets)
    _unique(places, "bucket", [((*path, "buckets", index), name) for index, name in enumerate(step.buckets)])
    if not buckets:
        return
    spare, lacking = step.transitions.keys() - buckets, buckets - step.transitions.keys()
    if isinstance(places.node((*path, "transitions")), Mapping):
        for index, name in enumerate(step.buckets):
            if name in lacking:
                near = places.findings.closest(name, spare)
                fix = f"Did you mean the transition {quote(near)} for it?" if near else "Add one under transitions"
                places.error((*path, "buckets", index), f"The bucket {quote(name)} has no transition", fix)
    for name in spare:
        fix = suggest(name, lacking, "Add it to buckets, or remove it")
        places.warning((*path, "transitions", name), f"The transition {quote(name)} has no bucket", fix, key=True)

    references = [
        *(("random bucket", (*path, "random_buckets", name), name, True) for name in step.random_buckets),
        *(("match bucket", (*path, "match", name), name, True) for name in step.match),
        *(("choice's bucket", (*path, "choices", label), name, False) for label, name in step.choices.items()),
    ]
    for kind, where, name, is_key in references:
        if name not in buckets:
            fix = suggest(name, buckets, "Add it to buckets, with a transition")
            places.error(where, f"The {kind} {quote(name)} is not in buckets", fix, key=is_key)

    total = round(sum(chance.probability for chance in step.random_buckets.values()), 9)
    if total > 1:
        fix = "Lower them, unless several events should often happen together"
        places.warning((*path, "random_buckets"), f"The probabilities add to {total:g}, more than 1", fix, key=True)


def _deciders(places: Places, path: Path, step: Step) -> None:
    """Checks what sorts an answer without a model."""
    for key in ("select_all", "code"):
        if getattr(step, key) and step.buckets and not {"correct", "incorrect"} <= set(step.buckets):
            message = f"A step with {key} needs the buckets 'correct' and 'incorrect'"
            places.error((*path, key), message, "Add them to buckets, each with a transition", key=True)
    for key in ("shuffle", "select_all"):
        if getattr(step, key) and not step.choices and not places.is_blank((*path, "choices")):
            places.warning((*path, key), f"{key} does nothing without choices", "Add choices, or remove it", key=True)
    for bucket, rules in step.match.items():
        for index, rule in enumerate(rules):
            _match_rule(places, (*path, "match", bucket, index), rule)


def _match_rule(places: Places, path: Path, rule: MatchRule) -> None:
    kinds = [kind for kind in ("text", "number", "pattern") if getattr(rule, kind) is not None]
    if len(kinds) != 1 and not places.is_blank((*path, "number")):
        places.error(path, "A match rule is exactly one of text, a number or a pattern", "Give each a rule of its own")
    if rule.pattern and patterns.repeats_too_much(rule.pattern):
        places.error((*path, "pattern"), patterns.TOO_REPETITIVE, patterns.FEWER_REPEATS)
    elif rule.pattern and (fault := conditions.pattern_fault(rule.pattern)):
        places.error((*path, "pattern"), fault, "Put a backslash before any bracket or sign that stands for itself")


def _feedback_prompts(places: Places, path: Path, step: Step) -> None:
    prompts = [((*path, "feedback_prompts", index), prompt) for index, prompt in enumerate(step.feedback_prompts)]
    _unique(places, "feedback prompt name", [((*where, "name"), prompt.name) for where, prompt in prompts])
    buckets = set(step.buckets)
    for where, prompt in prompts:
        if prompt.skip_condition and prompt.metadata_filter is None:
            fix = "Add metadata_filter, listing the keys to test"
            places.error((*where, "skip_condition"), "skip_condition needs a metadata_filter", fix, key=True)
        for index, name in enumerate(prompt.buckets_to_respond or []):
            if buckets and name not in buckets:
                fix = places.findings.suggest(name, buckets, "Name one of this step's buckets")
                places.warning((*where, "buckets_to_respond", index), f"{quote(name)} is not in buckets", fix)
