"""Checks templates, conditions and metadata operations."""

from activities.format import conditions, patterns, python, templates, values
from activities.format.definitions import Activity, Block, Condition, Step, Transition, WeightedValue
from activities.format.places import Places, steps_with_paths
from activities.format.problems import quote
from activities.format.tree import Path

SCRIPT_KEYS = {"user_response", "processing_script_result"}
WRITE_IT = "Set it with metadata_add in a transition, or correct its name"


def check(activity: Activity, places: Places) -> None:
    checker = Checker(activity, places)
    checker.template(("tokens_for_ai_rubric",), activity.tokens_for_ai_rubric)
    for path, step in steps_with_paths(activity):
        checker.step(path, step)


class Checker:
    def __init__(self, activity: Activity, places: Places) -> None:
        self.places = places
        self.written = {*activity.written_keys, *conditions.BUILT_IN_NAMES}
        # A script can write a key in many ways, so any name in one might be written.
        self.possible = self.written.union(
            *(SCRIPT_KEYS.union(python.names_mentioned(script)) for script in set(activity.scripts))
        )

    def step(self, path: Path, step: Step) -> None:
        self.blocks(path, step.content_blocks)
        self.shown((*path, "question"), step.question or "")
        for key in ("tokens_for_ai", "feedback_tokens_for_ai"):
            self.template((*path, key), getattr(step, key))
        for index, hint in enumerate(step.hints):
            self.shown((*path, "hints", index, "text"), hint.text)
        for index, prompt in enumerate(step.feedback_prompts):
            where = (*path, "feedback_prompts", index)
            self.template((*where, "tokens_for_ai"), prompt.tokens_for_ai)
            self.template((*where, "system_prompt"), prompt.system_prompt)
            self.condition((*where, "metadata_conditions"), prompt.metadata_conditions)
        for name, transition in step.transitions.items():
            self.transition((*path, "transitions", name), transition)

    def transition(self, path: Path, transition: Transition) -> None:
        self.blocks(path, transition.content_blocks)
        self.condition((*path, "metadata_conditions"), transition.metadata_conditions)
        if transition.ai_feedback:
            self.template((*path, "ai_feedback", "tokens_for_ai"), transition.ai_feedback.tokens_for_ai)
        if isinstance(branches := transition.next_section_and_step, list):
            for index, branch in enumerate(branches):
                where = self.places.spelt((*path, "next_section_and_step", index), "if", "elif")
                self.condition(where, branch.condition or {})
        for operation, key, value in transition.writes():
            where = (*path, operation, key)
            if operation.endswith("_random") and value == []:
                self.places.error(where, f"The random list for {quote(key)} is empty", "Add the values to draw from")
            elif operation.endswith("_weighted_random"):
                self.weights(where, key, value)
            elif operation.endswith("_add") and values.is_malformed(value):
                message = f"{quote(value)} starts like arithmetic but fits no form, so it is stored as text"
                self.places.warning(where, message, "Write it like n+1, n-0.5, n+random(1,6) or n+,item")

    def weights(self, path: Path, key: str, options: list[WeightedValue]) -> None:
        if not any(option.weight > 0 for option in options):
            self.places.error(path, f"{quote(key)} has no positive weight", "Give one value a weight above 0", key=True)

    def blocks(self, path: Path, blocks: list[Block]) -> None:
        for index, block in enumerate(blocks):
            where = (*path, "content_blocks", index)
            self.shown((*where, "text"), block.text)
            self.condition((*where, "show_if"), block.show_if)

    def condition(self, path: Path, condition: Condition) -> None:
        for key, value in condition.items():
            if key.endswith("_matches") and isinstance(value, str) and patterns.repeats_too_much(value):
                self.places.error((*path, key), patterns.TOO_REPETITIVE, patterns.FEWER_REPEATS)
            elif fault := conditions.fault(key, value):
                is_range = key.endswith("_between")
                fix = "Correct the range" if is_range else "Put a backslash before any sign that stands for itself"
                self.places.error((*path, key), fault, fix)
            readings = conditions.split_key(key)
            if not any(name in self.possible for name, _ in readings):
                name = readings[0][0]
                fix = self.places.findings.suggest(name, self.written, WRITE_IT)
                self.places.warning(
                    (*path, key), f"This condition tests {quote(name)}, which nothing writes", fix, key=True
                )

    def shown(self, path: Path, text: str) -> None:
        self.template(path, text)
        for key in templates.bare_keys(text):
            name = f"metadata.{key}"
            self.places.warning(path, f"{quote(name)} has no braces", f"Write {{{{{name}}}}}", text=name)

    def template(self, path: Path, text: str) -> None:
        if "{" not in text:
            return
        if flow := templates.control_flow(text):
            fix = "Templates only insert values; use a block with show_if to show text on a condition"
            self.places.error(path, f"Template control flow such as {quote(flow)} is not supported", fix, text=flow)
        for key in templates.keys_used(text):
            if key not in self.possible and key not in ("else", "endif", "endfor"):
                fix = self.places.findings.suggest(key, self.written, WRITE_IT)
                self.places.warning(
                    path, f"This template uses {quote(key)}, which nothing writes", fix, text=key + "}}"
                )
