"""The parts of an activity. Field names are the YAML keys, and each description is the help a teacher sees."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, JsonValue

from activities.format import routes
from activities.format.python import keys_assigned
from activities.format.routes import END, RETRY_NAMES
from activities.format.values import as_boolean, is_arithmetic

__all__ = ["END", "RETRY_NAMES"]

Values = dict[str, JsonValue]
Condition = Values
Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0)]
Name = Annotated[str, Field(min_length=1)]
# Marks a list that may be written as its only item.
ONE_OR_MANY = "one or many"


def field(description: str, default: Any = ..., *spellings: str, **limits: Any) -> Any:
    alias = AliasChoices(*spellings) if spellings else None
    return Field(default, description=description, validation_alias=alias, **limits)


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)

    # The field that plain text fills, for a part that may be written as just that.
    shorthand: ClassVar[str | None] = None


class Block(Part):
    shorthand = "text"

    text: str = field("What players see, in Markdown.")
    show_if: Condition = field("Show this block only when this condition holds.", {})


class Branch(Part):
    condition: Condition | None = field("Take this branch when this condition holds.", None, "if", "elif")
    otherwise: JsonValue = field("Marks the branch to take when no earlier one holds. Leave it empty.", None, "else")
    goto: str = field("Where this branch leads: section_id:step_id, or end.")


class Hint(Part):
    attempt: Count = field("Show the hint after this many misses.")
    text: str = field("The hint, in Markdown.")
    counts_as_attempt: bool = field("Whether the miss that earns this hint still uses an attempt.", False)


class MatchRule(Part):
    shorthand = "text"

    text: str | None = field("An answer to accept, whatever its case, spacing and end punctuation.", None)
    number: float | None = field("A number to accept.", None)
    tolerance: Amount = field("How far from the number an answer may be.", 0)
    pattern: str | None = field("A regular expression that the whole answer must fit.", None)


class RandomBucket(Part):
    probability: Share = field("The chance, from 0 to 1, that this happens on each answer.")


class WeightedValue(Part):
    value: JsonValue = field("A value that may be drawn.")
    weight: Amount = field("How likely it is, compared with the others.", 1)


class FeedbackInstructions(Part):
    tokens_for_ai: str = field("What the model should say about an answer in this bucket.", "")


class FeedbackPrompt(Part):
    name: Name = field("The label on this piece of feedback, unique in the step.")
    tokens_for_ai: str = field("What the model should write for this piece.")
    metadata_filter: list[str] | None = field("The only keys it sees; list user_response to show the answer.", None)
    skip_condition: Literal["all_null", "all_false", "all_true"] | None = field(
        "Leave this piece out when the filtered values are all empty, all false or all true.", None
    )
    buckets_to_respond: list[str] | None = field("Write this piece only for these buckets.", None)
    metadata_conditions: Condition = field("Write this piece only when this condition holds.", {})
    always_include: bool = field("Write it whatever buckets_to_respond and metadata_conditions say.", False)
    emoji: str = field("Shown in front of the label.", "")
    system_prompt: str = field("Text given to the model ahead of the instructions, such as a persona.", "")


class CodeTest(Part):
    name: str = field("What this test is called.")
    stdin: str = field("The input that the program gets.", "")
    stdout: str = field("The output that the program must print.")
    hidden: bool = field("Keep this test's input and output from students.", False)


class Code(Part):
    language: Name = field("The programming language of the answer.")
    starter: str = field("The code that students begin with.", "")
    tests: list[CodeTest] = field("The tests that decide the bucket.", min_length=1)


class Transition(Part):
    score: Share | None = field("What an answer in this bucket earns, from 0 to 1.", None)
    misconception: str = field("A short name for the mistaken idea behind this bucket.", "")
    metadata_conditions: Condition = field("Allow this transition only when this condition holds.", {})
    metadata_clear: bool = field("Forget all metadata first.", False)
    metadata_add: Values = field("Keys to set, each to a value or a change such as n+1.", {})
    metadata_tmp_add: Values = field("Like metadata_add, for this turn only.", {})
    metadata_append: Values = field("Items to put on the end of lists.", {})
    metadata_tmp_append: Values = field("Like metadata_append, for this turn only.", {})
    metadata_remove: Annotated[list[str], ONE_OR_MANY] = field("A key, or a list of keys, to forget.", [])
    metadata_random: Values = field("Draw an item for each key with a list, and set one of the other keys.", {})
    metadata_tmp_random: Values = field("Like metadata_random, for this turn only.", {})
    metadata_weighted_random: dict[str, list[WeightedValue]] = field("Draw a value for each key, by weight.", {})
    metadata_tmp_weighted_random: dict[str, list[WeightedValue]] = field(
        "Like metadata_weighted_random, for this turn only.", {}
    )
    run_processing_script: bool = field(
        "Run the step's processing_script.", False, "run_processing_script", "run_post_script"
    )
    content_blocks: list[Block] = field("The reply that players see.", [])
    ai_feedback: FeedbackInstructions | None = field("Have the model write feedback on the answer.", None)
    metadata_feedback_filter: list[str] | None = field("The only metadata keys that feedback sees.", None)
    counts_as_attempt: bool = field("Whether staying on the step uses an attempt.", True)
    next_section_and_step: str | list[Branch] | None = field(
        "Where to go: section_id:step_id, end, or a list of branches.", None
    )

    def writes(self) -> Iterator[tuple[str, str, Any]]:
        """Each (operation, key, value) that sets metadata."""
        for operation in WRITING_OPERATIONS:
            for key, value in getattr(self, operation).items():
                yield operation, key, value

    @property
    def completes(self) -> bool:
        """Whether it is certain to set activity_completed."""
        value = (self.metadata_add | self.metadata_tmp_add).get("activity_completed")
        return as_boolean(value) is True


WRITING_OPERATIONS = [name for name in Transition.model_fields if name.endswith(("_add", "_append", "_random"))]


class Step(Part):
    step_id: Name = field("The step's name in targets, unique in its section.")
    title: str = field("A label for lists and reports; it is not posted to the room.")
    content_blocks: list[Block] = field("What players read on arriving.", [])
    question: str | None = field("What players are asked. Without it, the step shows its blocks and moves on.", None)
    next_section_and_step: str | None = field("Where a step with no question leads, if not to the next one.", None)
    buckets: list[Name] = field("The kinds of answer that you expect.", [])
    transitions: dict[str, Transition] = field("What happens for each bucket.", {})
    tokens_for_ai: str = field("How the model should sort answers into the buckets.", "")
    match: dict[str, list[MatchRule]] = field("For each bucket, answers that belong there without asking a model.", {})
    choices: dict[str, str] = field("Buttons to offer: each label with its bucket.", {})
    shuffle: bool = field("Mix the order of the choices.", False)
    select_all: bool = field("Let players pick several choices; they need exactly the correct ones.", False)
    feedback_tokens_for_ai: str = field("How the model should write feedback on this step.", "")
    feedback_prompts: list[FeedbackPrompt] = field("Several labelled pieces of feedback, in place of one.", [])
    max_attempts_per_step: Count | Literal["unlimited"] | None = field("Tries allowed here, or unlimited.", None)
    hints: list[Hint] = field("Help to show after misses.", [])
    random_buckets: dict[str, RandomBucket] = field("Buckets that also happen by chance.", {})
    pre_script: str = field("Python to run on each answer before it is sorted.", "")
    processing_script: str = field(
        "Python to run for transitions with run_processing_script.", "", "processing_script", "post_script"
    )
    classifier_model: str | None = field("The model that sorts answers on this step, such as MODEL_2.", None)
    feedback_model: str | None = field("The model that writes feedback on this step.", None)
    skill: str | None = field("The skill that this question shows, if not the section's.", None)
    solution: str = field("A worked solution.", "")
    probe: Literal["apply", "understand", "construct"] | None = field("This question's part in a skill's probe.", None)
    level: Literal["understand", "apply", "analyse"] = field("The kind of thinking that the question needs.", "apply")
    code: Code | None = field("Makes the answer a program, marked by tests.", None)

    _section_id: str = ""
    _following: str = END

    @property
    def section_id(self) -> str:
        return self._section_id

    @property
    def key(self) -> str:
        return f"{self._section_id}:{self.step_id}"

    @property
    def following(self) -> str:
        """The next step in file order, or END."""
        return self._following

    @property
    def destinations(self) -> list[str]:
        """Every target that it may leave for, other than by a script or by running out of attempts."""
        return routes.destinations(self)


class Section(Part):
    section_id: Name = field("The section's name in targets, unique in the file.")
    title: str = field("The section's heading.")
    steps: list[Step] = field("Its steps, in order.", min_length=1)
    skill: str | None = field("The skill that this section's questions show.", None)


class Activity(Part):
    title: str = field("The name shown in lists; without it, the first section's title is used.", "")
    description: str = field("A sentence or two shown in lists.", "")
    default_max_attempts_per_step: Count = field("Tries allowed on a quiz question before moving on.", 3)
    classifier_model: str | None = field("The model that sorts answers, if not MODEL_1.", None)
    feedback_model: str | None = field("The model that writes feedback, if not MODEL_1.", None)
    tokens_for_ai_rubric: str = field("What the closing assessment should look for.", "")
    sections: list[Section] = field("The activity's sections, in order.", min_length=1)

    def model_post_init(self, context: Any) -> None:
        following = END
        for section in reversed(self.sections):
            for step in reversed(section.steps):
                step._section_id, step._following = section.section_id, following
                following = step.key

    @property
    def name(self) -> str:
        return self.title or self.sections[0].title

    @cached_property
    def steps(self) -> dict[str, Step]:
        return {step.key: step for section in self.sections for step in section.steps}

    def attempt_limit(self, step: Step) -> int | None:
        """The attempts allowed on a step, or None if it is open."""
        if step.max_attempts_per_step is not None:
            return None if step.max_attempts_per_step == "unlimited" else step.max_attempts_per_step
        return None if routes.is_open(step) else self.default_max_attempts_per_step

    @cached_property
    def scripts(self) -> list[str]:
        return [
            script for step in self.steps.values() for script in (step.pre_script, step.processing_script) if script
        ]

    @property
    def has_scripts(self) -> bool:
        return bool(self.scripts)

    @property
    def has_programs(self) -> bool:
        return any(step.code for step in self.steps.values())

    @cached_property
    def written_keys(self) -> frozenset[str]:
        """The metadata keys that an operation sets, or that a script plainly assigns."""
        keys = {key for _, key, _ in self._writes()}.union(*map(keys_assigned, set(self.scripts)))
        if any("set_language" in step.transitions for step in self.steps.values()):
            keys.add("language")
        return frozenset(keys)

    @cached_property
    def counted_keys(self) -> frozenset[str]:
        """The metadata keys that the file does arithmetic on."""
        return frozenset(key for how, key, value in self._writes() if how.endswith("_add") and is_arithmetic(value))

    def _writes(self) -> Iterator[tuple[str, str, Any]]:
        for step in self.steps.values():
            for transition in step.transitions.values():
                yield from transition.writes()
