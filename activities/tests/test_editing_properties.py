"""Random edits to YAML in random styles, compared with the same edits made to plain data and read by PyYAML."""

import json
import random
import re
from copy import deepcopy

import pytest
import yaml

from activities.format import editing, read_activity

TEXTS = [
    *("plain", "two words", "yes", "12", "1.50", "null", "", "~", "12:30", "2024-01-01", "<<", "a: b", "a # b", "- x"),
    *(
        "it's",
        'say "hi"',
        "{{x}}",
        "[a, b]",
        "*star",
        "&and",
        " lead",
        "trail ",
        "tab\there",
        "🌊 sea 𝒳",
        "back\\slash",
    ),
    *(
        "one\ntwo",
        "one\n\n  two\n",
        "# no comment\nend\n",
        " in\ndent",
        "kept\n\n",
        "\nlate",
        "cr\r\nlf",
        "a\u2028b",
        "\n",
    ),
]
SCALARS = [*TEXTS, None, True, False, 0, 1, -3, 0.5, 1e-07]
KEYS = ["a", "b", "c", "d", "e", "yes", "7", "two words", "x: y", "🌊"]


def some_value(rng, depth):
    kind = rng.random() if depth else 0
    if kind < 0.35:
        return rng.choice(SCALARS)
    if kind < 0.65:
        return [some_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {key: some_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randrange(4))}


class Author:
    """Writes data in a mixture of the ways that people do."""

    def __init__(self, rng, shares=False):
        self.rng, self.shares, self.anchors, self.notes = rng, shares, [], 0

    def note(self, before="  "):
        self.notes += 1
        return f"{before}# note {self.notes}." if self.rng.random() < 0.25 else ""

    def word(self, value):
        if isinstance(value, str) and value.isalpha() and value not in ("yes", "null"):
            return self.rng.choice([value, f"'{value}'"])
        return "1.0e-07" if value == 1e-07 else json.dumps(value, ensure_ascii=False).replace("\u2028", "\\u2028")

    def flow(self, value, pad):
        comma = self.rng.choice([", ", ", ", f",{self.note()}\n{pad} "])
        if isinstance(value, dict):
            return "{" + comma.join(f"{self.word(k)}: {self.flow(v, pad)}" for k, v in value.items()) + "}"
        if isinstance(value, list):
            return "[" + comma.join(self.flow(item, pad) for item in value) + "]"
        return self.word(value)

    def after_mark(self, value, pad, is_item):
        rng = self.rng
        if self.shares and self.anchors and rng.random() < 0.2:
            return f" *{rng.choice(self.anchors)[0]}{self.note()}\n"
        name = f"n{rng.getrandbits(32)}" if self.shares and rng.random() < 0.3 else ""
        written = (name and f" &{name}") + self.value(value, pad, is_item, bool(name))
        self.anchors += [(name, isinstance(value, dict))] if name else []
        return written

    def value(self, value, pad, is_item, has_anchor):
        rng = self.rng
        inner = pad + " " * rng.choice([1, 2, 2, 4])
        if isinstance(value, dict | list) and value and rng.random() < 0.8:
            if is_item and not has_anchor and rng.random() < 0.8:
                return " " + self.block(value, pad + "  ", inline=True).lstrip(" ")
            indentless = isinstance(value, list) and not is_item and rng.random() < 0.4
            return self.note() + "\n" + self.block(value, pad if indentless else inner)
        if value is None and rng.random() < 0.7:
            return self.note() + "\n"
        if value in ("plain", "one\ntwo", "one\n\n  two\n", "# no comment\nend\n", "kept\n\n") and rng.random() < 0.7:
            mark = ">-" if value == "plain" else "|+" if value.endswith("\n\n") else "|" if value[-1] == "\n" else "|-"
            lines = "".join(f"{line and inner}{line}\n" for line in value.removesuffix("\n").split("\n"))
            return f" {mark}{self.note()}\n{lines}"
        return f" {self.flow(value, pad)}{self.note()}\n"

    def block(self, value, pad, inline=False):
        text = ""
        mappings = [name for name, is_mapping in self.anchors if is_mapping]
        if isinstance(value, dict) and mappings and self.rng.random() < 0.3:
            text = f"{pad}<<: *{self.rng.choice(mappings)}\n"
        for key, item in value.items() if isinstance(value, dict) else [(None, item) for item in value]:
            if text or not inline:
                text += "\n" * (self.rng.random() < 0.2) + ((note := self.note(pad)) and note + "\n")
            text += pad + ("-" if key is None else self.word(key) + ":") + self.after_mark(item, pad, key is None)
        return text

    def file(self, data):
        text = self.block(data, "")
        text = text.removesuffix("\n") if self.rng.random() < 0.3 else text
        return text.replace("\n", "\r\n") if self.rng.random() < 0.3 else text


def load(source):
    return json.loads(json.dumps(yaml.load(source, yaml.CSafeLoader)))


def places(data, path=()):
    entries = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else []
    for name, value in entries:
        yield (*path, name), data
        yield from places(value, (*path, name))


def random_edit(rng, source, data):
    """Makes one edit to both. Gives the new text, and whether the edit had reason to drop a comment."""
    path, parent = rng.choice(list(places(data)))
    name, value, index = path[-1], some_value(rng, rng.choice([0, 0, 2])), rng.randrange(len(parent))
    entries = list(parent.items()) if isinstance(parent, dict) else parent
    free = next((key for key in rng.sample(KEYS, len(KEYS)) if key not in parent), f"k{rng.random()}")
    action = rng.choice(["set", "set", "add", "remove", "reorder", "rename"])
    if action == "set":
        old, parent[name] = parent[name], deepcopy(value)
        return editing.set_value(source, path, value), isinstance(old, dict | list)
    if action == "remove" and (len(path) > 1 or len(data) > 1):
        del parent[name]
        return editing.remove(source, path), True
    if action == "reorder":
        entries.insert(index, entries.pop(name if parent is entries else list(parent).index(name)))
        if parent is not entries:
            parent.clear()
            parent.update(entries)
        return editing.reorder(source, path, index), False
    if isinstance(parent, list):
        parent.insert(index, deepcopy(value))
        return editing.insert(source, path[:-1], index, value), False
    if action == "rename":
        parent.clear()
        parent.update((free if key == name else key, item) for key, item in entries)
        return editing.rename_key(source, path, free), False
    parent[free] = deepcopy(value)
    return editing.set_value(source, (*path[:-1], free), value), False


def notes(source):
    return sorted(re.findall(r"# note \d+\.", source))


@pytest.mark.parametrize("shares", [False, True], ids=["unshared", "anchors"])
def test_random_edits_agree_with_plain_data(shares, seeds=range(120)):
    for seed in seeds:
        rng = random.Random(seed)
        source = Author(rng, shares).file({key: some_value(rng, 3) for key in KEYS[:4]})
        data = load(source)
        for _ in range(8):
            before = source
            source, may_drop_comments = random_edit(rng, source, data)
            # Readers differ on where merged keys come.
            assert json.dumps(load(source), sort_keys=shares) == json.dumps(data, sort_keys=shares), seed
            assert may_drop_comments or shares or notes(source) == notes(before), seed
            assert not re.search(r"(?<!\r)\n" if "\r" in before else "\r", source), seed


def test_any_data_is_written_so_that_it_reads_back():
    for seed in range(300):
        data = some_value(random.Random(seed), 4)
        assert json.dumps(load(editing.to_yaml(data))) == json.dumps(data)


def lesson(rng):
    keys = [f"s{section}:q{step}" for section in range(3) for step in range(3)]

    def step(key):
        one, two, three = rng.choices([*keys, "end"], k=3)
        return {
            "step_id": key[3:],
            "title": key,
            "question": "one\ntwo",
            "buckets": ["left", "right"],
            "transitions": {
                "left": {"next_section_and_step": one},
                "right": {"next_section_and_step": [{"else": None, "goto": two}]},
            },
            "processing_script": f"target = '{three}'\n",
        }

    groups = [keys[:3], keys[3:6], keys[6:]]
    return {"sections": [{"section_id": g[0][:2], "title": "plain", "steps": [*map(step, g)]} for g in groups]}


def links(activity):
    """For each step, the steps that its transitions and script name."""
    return {
        key: [
            step.transitions["left"].next_section_and_step,
            step.transitions["right"].next_section_and_step[0].goto,
            step.processing_script.split("'")[1],
        ]
        for key, step in activity.steps.items()
    }


def test_rearranging_a_lesson_keeps_it_valid_and_its_links_whole(seeds=range(25)):
    for seed in seeds:
        rng = random.Random(seed)
        source = Author(rng).file(lesson(rng))
        activity = read_activity(source).activity
        for turn in range(6):
            section, other = rng.choice(activity.sections), rng.choice(activity.sections).section_id
            key, index = rng.choice(section.steps).key, rng.randrange(3)
            actions = [
                (editing.rename_step, key, f"new{turn}"),
                (editing.copy_step, key),
                (editing.rename_section, other, str(turn)),
                (editing.move_section, other, index),
                (editing.copy_section, other),
                *[(editing.move_step, key, other, index), (editing.delete_step, key)] * (len(section.steps) > 1),
                *[(editing.delete_section, other)] * (len(activity.sections) > 1),
            ]
            action, *arguments = rng.choice(actions)
            edited = action(source, *arguments)
            reading = read_activity(edited.source)
            assert not reading.errors, seed
            assert edited.select in reading.activity.steps
            after = links(reading.activity)
            assert set(edited.renames.values()) <= after.keys()
            for old_key, targets in links(activity).items():
                new_key = edited.renames.get(old_key, old_key)
                assert new_key in after or action in (editing.delete_step, editing.delete_section)
                for target, now in zip(targets, after.get(new_key, []), strict=False):
                    target = edited.renames.get(target, target)
                    assert now == target if target in (*after, "end") else now in (*after, "end"), seed
            source, activity = edited.source, reading.activity


def test_a_lesson_with_aliases_is_edited_like_the_same_lesson_written_out(seeds=range(8)):
    for seed in seeds:
        rng = random.Random(seed)
        data = lesson(rng)
        steps = [step for section in data["sections"] for step in section["steps"]]
        for field in ("buckets", "transitions") * 3:
            rng.choice(steps)[field] = rng.choice(steps)[field]
        data["sections"][2]["steps"][0] = steps[0]
        if rng.random() < 0.3:
            data["sections"][1]["steps"] = data["sections"][0]["steps"]
        sources = [yaml.safe_dump(data, sort_keys=False), editing.to_yaml(data)]
        key, section = f"s{rng.randrange(3)}:q{rng.randrange(3)}", f"s{rng.randrange(3)}"
        for action, *arguments in [
            (editing.rename_step, key, "new"),
            (editing.copy_step, key),
            (editing.delete_step, key),
            (editing.move_step, key, section, 1),
            (editing.rename_bucket, key, "left", "port"),
            (editing.delete_bucket, key, "left"),
            (editing.copy_section, section),
            (editing.move_section, section, 1),
            (editing.delete_section, section),
        ]:
            shared, written_out = (json.dumps(load(action(source, *arguments).source)) for source in sources)
            assert shared == written_out, (seed, action)
