"""An activity's steps and transitions as a graph, by the same reckoning as the validator's warnings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from activities.flow.graph import Edge, Graph, Node
from activities.format import routes
from activities.format.check_flow import Flow
from activities.format.definitions import END, Activity, Step
from activities.format.places import Places
from activities.format.problems import Findings, Refused


@dataclass(frozen=True)
class Words:
    captions: Mapping[str, str]  # for each mark: start, question, content, ending, unreachable, dead-end and broken
    end: str
    out_of_attempts: str
    by_script: str
    unsure: str


def graph_of(activity: Activity, places: Places, words: Words) -> Graph:
    """The activity may be a sketch, with errors in it."""
    # Checking a target finds what a misspelt one meant. Its complaint has been made already, so it goes nowhere.
    flow = Flow(activity, Places(places.root, Findings(places.findings.source), places.blanks))
    steps = activity.steps
    with suppress(Refused):
        for step in steps.values():
            for target in step.destinations:
                flow.check_target((), step, target)
    edges = [edge for step in steps.values() for edge in _edges(flow, step, words)]
    first = list(steps)[:1]
    reached = _spread(first, ((edge.source, edge.target) for edge in edges))
    can_finish = _spread([END], ((edge.target, edge.source) for edge in edges))
    # With no ending at all, marking every step would hide the ones that nothing leaves.
    leads_on = can_finish if END in reached else {edge.source for edge in edges if edge.target != edge.source}
    endings = {edge.source for edge in edges if edge.target == END}

    def node(step: Step) -> Node:
        marked = {
            "start": step.key in first,
            "unreachable": step.key not in reached,
            "dead-end": step.key not in leads_on,
            "broken": any(target not in flow.known for target in step.destinations),
            "ending": step.key in endings,
        }
        marks = [mark for mark, holds in marked.items() if holds]
        kind = "content" if step.question is None else "question"
        caption = " · ".join(words.captions[mark] for mark in marks or [kind])
        return Node(step.key, step.title or step.step_id, step.section_id, caption, (kind, *marks))

    end_marks = ("end",) if END in reached else ("end", "unreachable")
    end = Node(END, words.end, None, words.captions["ending" if END in reached else "unreachable"], end_marks)
    groups = {section.section_id: section.title or section.section_id for section in activity.sections}
    return Graph([*map(node, steps.values()), end], edges, groups)


def _edges(flow: Flow, step: Step, words: Words) -> Iterator[Edge]:
    """One for each place that the step leads to, with all the buckets that lead there."""
    labels: dict[str, list[str]] = defaultdict(list)
    for bucket, target in _ways(step):
        if target not in flow.known:
            target = flow.meant.get(target, step.following)
            bucket = f"{bucket} ({words.unsure})" if bucket else words.unsure
        labels[target] += [bucket] if bucket else []
    ordinary = set(labels)
    for target in flow.exits(step):
        if target not in labels:
            labels[target].append(words.by_script if step.processing_script else words.unsure)
    if flow.can_run_out(step):
        labels[step.following].append(words.out_of_attempts)
    for target, names in labels.items():
        yield Edge(step.key, target, tuple(dict.fromkeys(names)), dashed=target not in ordinary)


def _ways(step: Step) -> Iterator[tuple[str, str]]:
    if step.question is None:
        yield "", step.destinations[0]
        return
    for bucket in routes.playable_buckets(step):
        transition = step.transitions[bucket]
        if bucket not in step.random_buckets or transition.next_section_and_step or transition.completes:
            yield from ((bucket, target) for target in routes.outcomes(step, bucket))


def _spread(start: list[str], links: Iterable[tuple[str, str]]) -> set[str]:
    onward = defaultdict(set)
    for here, there in links:
        onward[here].add(there)
    reached, waiting = set(start), list(start)
    while waiting:
        new = onward[waiting.pop()] - reached
        reached |= new
        waiting += new
    return reached
