"""Checks targets, and the paths that they make through the activity."""

from collections.abc import Iterator

from activities.format import python, routes
from activities.format.definitions import END, Activity, Branch, Step
from activities.format.places import Places, steps_with_paths
from activities.format.problems import did_you_mean, quote
from activities.format.tree import Path

TARGET = "next_section_and_step"


def check(activity: Activity, places: Places) -> None:
    flow = Flow(activity, places)
    for path, step in steps_with_paths(activity):
        for where, target in _targets(path, step):
            flow.check_target(where, step, target)
        for name, transition in step.transitions.items():
            if isinstance(branches := transition.next_section_and_step, list):
                _branches(places, (*path, "transitions", name, TARGET), branches)
    # While two steps share a name, or one has none, any path through them would be a guess.
    named = all(step.step_id and step.section_id for step in activity.steps.values())
    flow.content_cycles()
    if named and 0 < len(activity.steps) == sum(len(section.steps) for section in activity.sections):
        flow.reach()
        flow.last_question()
        flow.closing_steps()
        flow.running_out()


def _targets(path: Path, step: Step) -> Iterator[tuple[Path, str]]:
    if step.question is None and step.next_section_and_step is not None:
        yield (*path, TARGET), step.next_section_and_step
    for name, transition in step.transitions.items():
        where, target = (*path, "transitions", name, TARGET), transition.next_section_and_step
        if isinstance(target, str):
            yield where, target
        elif target:
            yield from (((*where, index, "goto"), branch.goto) for index, branch in enumerate(target))


def _branches(places: Places, path: Path, branches: list[Branch]) -> None:
    has_else = False
    for index in range(len(branches)):
        kinds = [kind for kind in ("if", "elif", "else") if places.node((*path, index, kind))]
        has_else |= "else" in kinds
        if not kinds or ("else" in kinds and len(kinds) > 1):
            fix = "Write if: and a condition, or an empty else:, beside the goto"
            places.error((*path, index), "A branch needs exactly one of if, elif and else", fix)
    if not has_else:
        fix = "End the list with {else: null, goto: ...}"
        places.warning(path, "These branches have no else, so there is no target when none holds", fix, key=True)


class Flow:
    def __init__(self, activity: Activity, places: Places) -> None:
        self.activity, self.places, self.steps = activity, places, activity.steps
        self.paths = {step.key: path for path, step in steps_with_paths(activity)}
        self.known = {*self.steps, END}
        self.by_step_id = {step.step_id: key for key, step in self.steps.items()}
        self.by_section_id = {step.section_id: key for key, step in reversed(self.steps.items())}
        # What each bad target probably meant, so that one typo does not also strand the steps beyond it.
        self.meant: dict[str, str] = {}
        self.targeted: set[str] = set()

    def check_target(self, path: Path, step: Step, target: str) -> None:
        if target in self.known:
            if step.question is not None or target != step.following:
                self.targeted.add(target)
            return
        section_id, _, step_id = target.rpartition(":")
        if meant := self._likely(step, target, step_id.strip()):
            self.meant[target] = meant
        if section_id and step_id and ":" not in section_id:
            message, fix = f"Unknown target {quote(target)}", "Name a step that exists, as section_id:step_id"
        else:
            message, fix = f"Malformed target {quote(target)}", "Write section_id:step_id, or end"
        self.places.error(path, message, did_you_mean(target, meant) if meant else fix)

    def _likely(self, step: Step, target: str, step_id: str) -> str | None:
        if ":" not in target and (neighbour := f"{step.section_id}:{step_id}") in self.known:
            return neighbour
        by_id = self.by_step_id.get(step_id) or self.by_section_id.get(target)
        if by_id and ":" not in target:
            return by_id
        return self.places.findings.closest(target, self.known) or by_id

    def exits(self, step: Step) -> list[str]:
        """Where a step leaves for, counting targets named in its script and giving faults the benefit of the doubt."""
        exits = [key if key in self.known else self.meant.get(key, step.following) for key in step.destinations]
        exits += [name for name in python.names_mentioned(step.processing_script) if name in self.known]
        if step.question is not None and not 0 < len(routes.playable_buckets(step)) == len(step.buckets):
            exits.append(step.following)
            # A misspelt transition still shows where its author wanted to go.
            exits += [target for _, target in _targets((), step) if target in self.known]
        return exits

    def can_run_out(self, step: Step) -> bool:
        return (
            step.question is not None
            and self.activity.attempt_limit(step) is not None
            and any(
                step.transitions[bucket].counts_as_attempt and step.key in routes.outcomes(step, bucket)
                for bucket in routes.playable_buckets(step)
            )
        )

    def content_cycles(self) -> None:
        visited: dict[str, str] = {}
        for first in self.steps:
            key, trail = first, []
            while key in self.steps and key not in visited and self.steps[key].question is None:
                visited[key] = first
                trail.append(key)
                (key,) = self.steps[key].destinations
            if visited.get(key) == first and trail:
                cycle = trail[trail.index(key) :]
                jumps = [key for key in cycle if self.steps[key].next_section_and_step]
                if jumps:  # without one, the loop is only two steps with the same id
                    names = " > ".join(map(quote, [*cycle, key][:6]))
                    message = f"These content steps form a cycle that never waits for an answer: {names}"
                    fix = "Ask a question in one of them, or point this target somewhere else"
                    self.places.error((*self.paths[jumps[-1]], TARGET), message, fix)

    def reach(self) -> None:
        first = next(iter(self.steps))
        reached, waiting = {first}, [first]
        while waiting:
            if step := self.steps.get(waiting.pop()):
                onward = {*self.exits(step), *([step.following] if self.can_run_out(step) else [])} - reached
                reached |= onward
                waiting += onward
        for key, path in self.paths.items():
            if key not in reached:
                fix = "Point a next_section_and_step at it, or remove it"
                self.places.warning(path, f"The step {quote(key)} is unreachable: nothing leads to it", fix)
        if END not in reached:
            message = "No ending is reachable, so nobody can complete this activity"
            self.places.warning(("sections",), message, "Give a transition next_section_and_step: end", key=True)

    def last_question(self) -> None:
        last = next((step for step in reversed(self.steps.values()) if step.question is not None), None)
        if last and set(self.exits(last)) <= {last.key}:
            message = f"No transition leaves the last question, {quote(last.key)}"
            fix = "Give one of them next_section_and_step: end"
            self.places.warning((*self.paths[last.key], "transitions"), message, fix, key=True)

    def closing_steps(self) -> None:
        """Finds alternative endings that fall through into one another."""
        # For each step from which only content remains, the first later step that is a target.
        closing: dict[str, str | None] = {END: None}
        for key, step in reversed(self.steps.items()):
            if step.question is not None:
                continue
            if step.next_section_and_step in closing:
                closing[key] = None
            elif step.next_section_and_step is None and (after := step.following) in closing:
                closing[key] = runs_into = after if after in self.targeted and after != END else closing[after]
                if runs_into and key in self.targeted:
                    message = f"The closing step {quote(key)} runs on into {quote(runs_into)}, a separate target"
                    fix = "If they are different endings, finish the first with next_section_and_step: end"
                    self.places.warning(self.paths[key], message, fix)

    def running_out(self) -> None:
        for key, step in self.steps.items():
            if step.following != END and self.can_run_out(step) and step.following not in self.exits(step):
                message = (
                    f"Running out of attempts on {quote(key)} leads to the next step, {quote(step.following)}, "
                    "which is none of its destinations"
                )
                fix = "Put the step that should follow next in the file, or set max_attempts_per_step: unlimited"
                self.places.warning(self.paths[key], message, fix)
