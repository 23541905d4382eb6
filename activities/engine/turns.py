"""The commands that move a run: start, hear an answer, apply its bucket, move on and cancel."""

from dataclasses import replace
from random import Random

from activities.format.definitions import END, Activity, Transition
from activities.format.routes import usual_course
from activities.format.scores import asks_for_help
from activities.format.values import LLMS_RESPONSE, USERS_RESPONSE, as_boolean, as_text

from . import alone
from .asking import feedback_for, question_for
from .authorship import mark_answer
from .operations import operate, store_feedback, stores
from .scene import Scene
from .scripting import run_pre_script, run_processing_script
from .state import COMPLETED_KEY, Heard, Prompt, State, Turn
from .world import TurnFailed, World

NOT_YET = "That is not possible yet."
OUT_OF_ATTEMPTS = "That was the last attempt at this question."
LANGUAGE_KEY = "language"
MAX_LANGUAGE_NAME = 60
LONGEST_ANSWER = 10_000


def start(activity: Activity, world: World, username: str, at: str | None = None) -> Turn:
    """Begin a run at the first step, or at the step whose key is `at`."""
    before = State(username=username, shuffle_seed=world.random.getrandbits(32))
    scene = Scene(activity, before)
    scene.enter(at or next(iter(activity.steps)))
    return scene.finish(before)


def move_on(activity: Activity, state: State, world: World) -> Turn:
    """Leave the question unanswered, for the next step in file order."""
    scene = Scene(activity, state)
    if state.step is not None:
        scene.enter(scene.step.following)
    return scene.finish(state)


def ask_again(activity: Activity, state: State) -> Turn:
    """Put the same question afresh, at no cost in attempts."""
    scene = Scene(activity, replace(state, blocks_shown=""))
    scene.ask()
    return replace(scene.finish(state), new_question=True)


def cancel(activity: Activity, state: State) -> Turn:
    scene = Scene(activity, state)
    if state.step is not None:
        scene.update(cancelled=True)
        scene.enter(END)
    return scene.finish(state)


def prompt(activity: Activity, state: State) -> Prompt | None:
    """What the answer box needs, or None once the run has ended."""
    if state.step is None:
        return None
    scene = Scene(activity, state)
    step = scene.step
    choices = list(step.choices)
    if step.shuffle:
        Random(f"{state.shuffle_seed}:{state.visit}").shuffle(choices)
    limit = activity.attempt_limit(step)
    left = None if limit is None else limit - state.attempts
    return Prompt(
        question=question_for(scene),
        choices=choices,
        select_all=step.select_all,
        attempts_left=alone.tries_left(state, left) if state.alone else left,
        section_title=next(section.title for section in activity.sections if section.section_id == step.section_id),
        progress=list(activity.steps).index(state.step) / len(activity.steps),
    )


def hear(activity: Activity, state: State, answer: str, username: str, world: World) -> Heard:
    """The first half of a turn: run `pre_script` and say what the classifier needs. Raises TurnFailed."""
    if state.step is None:
        raise TurnFailed("This activity has ended.")
    scene = Scene(activity, replace(state, username=username))
    if scene.step.pre_script:
        run_pre_script(scene, world, answer)
        _follow_language(scene, world, scene.memory.writes)
    return Heard(state, scene.settled(), answer, question_for(scene), scene.printed)


def apply(activity: Activity, heard: Heard, bucket: str, world: World, *, shares_attempt: bool = False) -> Turn:
    """The second half of a turn. Raises TurnFailed.

    `shares_attempt` is for an answer sent before an earlier miss was shown: it moves neither counter.
    """
    scene = Scene(activity, heard.state)
    scene.printed = heard.printed
    step = scene.step
    if bucket not in step.buckets:
        raise TurnFailed(
            "That answer could not be sorted, so no attempt was used. Please try again.",
            f"{step.key} has no bucket named {bucket!r:.100}. Its buckets are: {', '.join(step.buckets)}.",
        )
    transition = step.transitions[bucket]
    if not scene.holds(transition.metadata_conditions):
        return _refuse(scene, heard, bucket, NOT_YET)
    if reason := alone.why_refused(scene.state, bucket):
        if not scene.state.replied:  # Asking in vain is no aid, so the next answer is still a visit's first.
            scene.update(visit=scene.state.visit + 1)
        return _refuse(scene, heard, bucket, reason)

    scene.counting = transition.counts_as_attempt and not shares_attempt
    destination = _run_transitions(scene, heard, bucket, world)
    scene.counting = False
    last_try = bool(scene.state.alone) and alone.count_try(scene, bucket)
    if destination != step.key:
        scene.enter(destination)
        return scene.finish(heard.before, bucket=bucket)

    missed = transition.counts_as_attempt or asks_for_help(bucket)
    misses = scene.state.misses + (missed and not shares_attempt)
    hint = next((hint for hint in step.hints if hint.attempt == misses > scene.state.misses), None)
    if scene.state.alone:
        hint = None if last_try else alone.allow_hint(scene, bucket, hint)
    used = transition.counts_as_attempt and not shares_attempt and (hint is None or hint.counts_as_attempt)
    scene.update(attempts=scene.state.attempts + used, misses=misses)
    if last_try:
        scene.enter(END)
    elif used and scene.state.attempts == activity.attempt_limit(step):
        hint = None
        scene.say("notice", OUT_OF_ATTEMPTS)
        scene.enter(step.following)
    else:
        if hint:
            scene.say("hint", hint.text)
        scene.ask()
    return scene.finish(heard.before, bucket=bucket, used_attempt=used, missed=missed, hinted=hint is not None)


def _refuse(scene: Scene, heard: Heard, bucket: str, reason: str) -> Turn:
    scene.say("notice", reason)
    scene.ask()
    return scene.finish(heard.before, bucket=bucket, blocked=True)


def _run_transitions(scene: Scene, heard: Heard, bucket: str, world: World) -> str:
    """Run the player's transition and any random events, and give the destination."""
    step, memory = scene.step, scene.memory
    fired = [name for name, chance in step.random_buckets.items() if world.random.random() < chance.probability]
    ran: list[tuple[Transition, str | None]] = []
    for name in dict.fromkeys([bucket, *fired]):
        if name == bucket or scene.holds(step.transitions[name].metadata_conditions):
            ran.append((step.transitions[name], _run_transition(scene, heard, name, world)))

    for transition, scripted in reversed(ran):
        if offer := scripted or _own_target(scene, transition):
            return offer
    if COMPLETED_KEY in memory.writes and as_boolean(memory.values.get(COMPLETED_KEY)):
        return END
    return usual_course(step, bucket)


def _run_transition(scene: Scene, heard: Heard, bucket: str, world: World) -> str | None:
    """Gives the target that its script chose, if any."""
    memory, transition = scene.memory, scene.step.transitions[bucket]
    earlier = len(memory.writes)
    operate(transition, memory, heard.answer, world.random)
    names_one = LANGUAGE_KEY in memory.writes[earlier:]
    if bucket == "set_language" and not names_one and not stores(transition, USERS_RESPONSE):
        mark_answer(memory, heard.answer)
        memory.set(LANGUAGE_KEY, heard.answer)
    target = None
    if transition.run_processing_script and scene.step.processing_script:
        target = run_processing_script(scene, world, heard.answer)
    _follow_language(scene, world, memory.writes[earlier:])
    scene.say("content", scene.visible(transition.content_blocks))

    feedback = list(feedback_for(scene, heard, bucket))
    if feedback and world.write_feedback and stores(transition, LLMS_RESPONSE):
        feedback = [replace(piece, text=text) for piece in feedback if (text := world.write_feedback(piece.request))]
        if feedback:
            earlier = len(memory.writes)
            store_feedback(transition, memory, "\n\n".join(piece.text or "" for piece in feedback))
            _follow_language(scene, world, memory.writes[earlier:])
    scene.shown += feedback
    return target


def _own_target(scene: Scene, transition: Transition) -> str | None:
    target = transition.next_section_and_step
    if isinstance(target, list):
        return next((branch.goto for branch in target if scene.holds(branch.condition)), None)
    return target


def _follow_language(scene: Scene, world: World, written: list[str]) -> None:
    if LANGUAGE_KEY not in written or LANGUAGE_KEY not in scene.memory.values:
        return
    name = as_text(scene.memory.values[LANGUAGE_KEY]).strip()
    if name and name.casefold() != "english" and world.name_language:
        name = world.name_language(name).strip() or scene.state.language
    scene.update(language="" if name.casefold() == "english" else name[:MAX_LANGUAGE_NAME])
