"""The exact text that edits give."""

import difflib

import pytest

from activities.format import editing, read_activity
from activities.format.editing import CannotEdit, insert, remove, rename_key, reorder, set_value, value_at


@pytest.mark.parametrize(
    ("before", "edit", "arguments", "after"),
    [
        ("a: 🌊𝒳 # 🌊\nb: old  # why\n", set_value, (("b",), "new"), "a: 🌊𝒳 # 🌊\nb: new  # why\n"),
        ("\ufeffa: 'x'\r\nb: 1", set_value, (("a",), "it's"), "\ufeffa: 'it''s'\r\nb: 1"),
        ('a: "x"\n', set_value, (("a",), "y"), 'a: "y"\n'),
        ("a: x\n", set_value, (("a",), "no"), 'a: "no"\n'),
        ("a: 1\n", set_value, (("a",), True), "a: true\n"),
        ("a:  # later\nb: 1\n", set_value, (("a",), "x"), "a: x  # later\nb: 1\n"),
        ("a: x # c\r\nb: 1\r\n", set_value, (("a",), "1\n2"), "a: |- # c\r\n  1\r\n  2\r\nb: 1\r\n"),
        ("a: | # c\n     x\n\n# d\nb: 1\n", set_value, (("a",), "y\n"), "a: | # c\n     y\n\n# d\nb: 1\n"),
        ("a: >\n  x\n  y\n", set_value, (("a",), "z\n"), "a: >\n  z\n"),
        ("a: x\n    # deep\n", set_value, (("a",), "1\n2"), 'a: "1\\n2"\n    # deep\n'),
        ("a: |\n  x", set_value, (("b",), 1), "a: |-\n  x\nb: 1"),
        ("t:\n    a: {} # c\n", set_value, (("t", "a", "b"), [1]), "t:\n    a: # c\n        b:\n            - 1\n"),
        ("t: {a: 1, b}\n", set_value, (("t", "b"), "x, y"), 't: {a: 1, b: "x, y"}\n'),
        ("t: [a: 1]\n", set_value, (("t", 0, "b"), 2), "t: [{a: 1, b: 2}]\n"),
        ("", set_value, (("title",), "x"), "title: x\n"),
        ("# only this", set_value, (("title",), "x"), "# only this\ntitle: x\n"),
        ("---\na: 1\n...\n", set_value, (("b",), 2), "---\na: 1\nb: 2\n...\n"),
        ("a:\n- x # 1\n- y # 2\n", set_value, (("a",), ["w", "x", "y"]), "a:\n- w\n- x # 1\n- y # 2\n"),
        ('a:\n- "x"\nb: 1\n', insert, (("a",), 1, "y"), 'a:\n- "x"\n- "y"\nb: 1\n'),
        ("a: [x, y]\n", insert, (("a",), 0, "1"), 'a: ["1", x, y]\n'),
        ("a:\n  - x # 1\n  - x # 2\n", remove, (("a", 0),), "a:\n  - x # 2\n"),
        ("a:\n  - b: 1\n    c: 2\n", remove, (("a", 0, "b"),), "a:\n  - c: 2\n"),
        ("a:\n  b: 1\nc: 2\n", remove, (("a", "b"),), "a: {}\nc: 2\n"),
        ("a: 1\n# keep\nb: 2\nc: 3\n", remove, (("b",),), "a: 1\n# keep\nc: 3\n"),
        ("a: 1\n", remove, (("b", "c"),), "a: 1\n"),
        ("a:  1 # c\nb: 2\n", rename_key, (("a",), "12"), '"12":  1 # c\nb: 2\n'),
        ("t:\n  # A\n  a: 1\n\n  b: 2\n", reorder, (("t", "a"), 1), "t:\n  b: 2\n\n  # A\n  a: 1\n"),
        ("a: &x [1]\nb: *x\n", insert, (("b",), 1, 2), "a: &x [1]\nb:\n  - 1\n  - 2\n"),
        ("a: &x [1]\nb: *x\n", insert, (("a",), 1, 2), "a: &x [1, 2]\nb:\n  - 1\n"),
        ("a: &x {k: 1}\nb: {<<: *x}\n", set_value, (("b", "k"), 2), "a: &x {k: 1}\nb: {<<: *x, k: 2}\n"),
        ("a: &x {k: 1}\nb: {<<: *x}\n", set_value, (("a", "k"), 2), "a: &x {k: 2}\nb: {<<: *x, k: 1}\n"),
        ("a: &x {k: 1}\nb: {<<: *x}\nc: *typo\n", remove, (("a",),), "b: {k: 1}\nc: *typo\n"),
        ("a: 1\na: 2\nb: {{x}}\n", set_value, (("b",), "y"), "a: 1\na: 2\nb: y\n"),
        ("metadata_random: {k: 1, k: 2}", insert, (("metadata_random", "k"), 2, 3), "metadata_random: {k: [1, 2, 3]}"),
    ],
)
def test_only_what_must_change_does(before, edit, arguments, after):
    assert edit(before, *arguments) == after


LESSON = """\
sections:
  - section_id: a
    title: A
    steps:
      # Asks.
      - step_id: ask
        title: 1912
        question: Ready?
        buckets: [yes, no]  # both
        choices: {Go: yes, Wait: no}
        match:
          yes: [ok]
        random_buckets:
          yes: {probability: 0.5}
        feedback_prompts:
          - {name: n, tokens_for_ai: t, buckets_to_respond: [yes]}
        processing_script: |
          # 'a:tell' is next
          go = "a:tell" if ok else 'a:ask'
          say = "see 'a:tell'", "a:teller"
        transitions:
          yes:  # onward
            next_section_and_step: "a:tell"
          no:
            next_section_and_step:
              - {if: {x: 1}, goto: "a:tell"}
              - {else: null, goto: "a:ask"}

      # Tells.
      - step_id: tell
        title: Tell
        content_blocks: [Hello]
        next_section_and_step: b:last

  - section_id: b
    title: B
    steps:
    - step_id: ask
      title: Back
      content_blocks: [Again]
      next_section_and_step: a:tell
    - step_id: last
      title: Last
      content_blocks: [Bye]
"""
ASK = ("sections", 0, "steps", 0)


def test_names_and_titles_are_text_as_written():
    assert value_at(LESSON, (*ASK, "buckets")) == ["yes", "no"]
    assert value_at(LESSON, (*ASK, "title")) == "1912"
    assert value_at(LESSON, (*ASK, "random_buckets", "yes")) == {"probability": 0.5}
    assert value_at(LESSON, (*ASK, "hints", 0)) is None
    assert set_value(LESSON, ASK, value_at(LESSON, ASK)) == LESSON


def test_renaming_a_step_changes_its_targets_and_exact_strings_in_scripts():
    expected = LESSON.replace('"a:tell"', '"a:say"').replace(": a:tell", ": a:say").replace("id: tell", "id: say")
    assert editing.rename_step(LESSON, "a:tell", "say") == editing.Edited(expected, {"a:tell": "a:say"}, "a:say")


def test_a_moved_step_takes_its_comments_and_a_free_id():
    moved = editing.move_step(LESSON, "a:ask", "b", 2)
    assert moved.renames == {"a:ask": "b:ask_2"}
    assert "[Bye]\n    # Asks.\n    - step_id: ask_2\n      title: 1912\n" in moved.source
    assert moved.source.count("# Asks.") == moved.source.count("# both") == 1
    assert "a:ask" not in moved.source


def test_a_copy_points_at_itself():
    copied = editing.copy_step(LESSON, "a:ask")
    steps = read_activity(copied.source).activity.steps
    for key in ("a:ask", copied.select):
        assert steps[key].transitions["no"].next_section_and_step[1].goto == key
        assert f"else '{key}'" in steps[key].processing_script
    assert copied.source.count("# Asks.") == 2
    assert editing.delete_step(copied.source, "a:ask_2").source == LESSON


def test_what_led_to_a_deleted_step_leads_where_it_did():
    source = editing.delete_step(LESSON, "a:tell").source
    steps = read_activity(source).activity.steps
    assert steps["a:ask"].transitions["yes"].next_section_and_step == steps["b:ask"].next_section_and_step == "b:last"
    assert 'go = "b:last"' in source
    assert "# Tells." not in source


def test_deleting_a_step_does_not_turn_a_way_back_into_a_circle():
    source = set_value(LESSON, ("sections", 0, "steps", 1, "next_section_and_step"), "a:ask")
    steps = read_activity(editing.delete_step(source, "a:ask").source).activity.steps
    assert steps["a:tell"].next_section_and_step == "b:last"


def test_a_bucket_is_renamed_added_and_deleted_everywhere():
    assert editing.rename_bucket(LESSON, "a:ask", "yes", "sure").source == LESSON.replace("yes", "sure")
    added = editing.add_bucket(LESSON, "a:ask", "1", {}).source
    assert read_activity(added).activity.steps["a:ask"].buckets == ["yes", "no", "1"]
    assert editing.delete_bucket(added, "a:ask", "1").source == LESSON
    assert "yes" not in editing.delete_bucket(LESSON, "a:ask", "yes").source


SHARING = """\
leave: &leave {next_section_and_step: "s:two"}
sections:
  - section_id: s
    title: S
    steps:
      - &one
        step_id: one
        title: One
        question: Q
        buckets: &names [go]
        transitions: {go: *leave}
      - <<: *one
        step_id: two
"""


def test_steps_that_share_text_keep_their_own_values():
    assert editing.rename_step(SHARING, "s:two", "end2").source == SHARING.replace("two", "end2")
    two = value_at(SHARING, ("sections", 0, "steps", 1))
    for edited, index in [
        (editing.rename_bucket(SHARING, "s:one", "go", "on"), 1),
        (editing.delete_step(SHARING, "s:one"), 0),
        (editing.move_step(SHARING, "s:one", "s", 1), 0),
        (editing.copy_step(SHARING, "s:one"), 2),
    ]:
        assert value_at(edited.source, ("sections", 0, "steps", index)) == two
        assert not read_activity(edited.source).errors
        assert edited.source.count("&names") <= 1


def test_a_lesson_can_be_built_from_nothing():
    source = editing.add_section("", 0, {"title": "T", "steps": []}).source
    for key in ("section:step", "section:step_2"):
        added = editing.add_step(source, "section", 9, {"title": "T", "content_blocks": ["a\nb"]})
        source = added.source
        assert added.select == key
    assert source == editing.to_yaml(value_at(source, ()))
    assert not read_activity(source).errors


def test_a_draft_with_errors_can_be_edited():
    source = (
        "sections:\n- 3\n- section_id: s\n  steps:\n  - x\n  - {step_id: a, transitions: [1], pre_script: \"('s:a'\"}\n"
    )
    assert editing.rename_step(source, "s:a", "b").source == source.replace("id: a", "id: b").replace("s:a", "s:b")


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (editing.rename_step, ("a:ask", "tell"), "already a step called 'tell'"),
        (editing.rename_step, ("a:ask", "x:y"), "no colon"),
        (editing.rename_section, ("a", " "), "needs an id"),
        (editing.copy_step, ("a:gone",), "no step 'a:gone'"),
        (editing.rename_bucket, ("a:ask", "yes", "no"), "already has a bucket"),
        (rename_key, ((*ASK, "choices", "Go"), "Wait"), "already one called"),
        (remove, (("sections", 5),), "no longer in the draft"),
        (set_value, ((*ASK, "title", "x"), 1), "'title' is not a mapping"),
        (set_value, (("title",), "a\0"), "U.0000"),
        (set_value, (("title",), float("nan")), "ordinary numbers"),
        (set_value, (("title",), "x" * 5_000_000), "was not made"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_say_why(edit, arguments, message):
    with pytest.raises(CannotEdit, match=message):
        edit(LESSON, *arguments)


def test_the_last_step_and_section_stay():
    with pytest.raises(CannotEdit, match="only step"):
        editing.delete_step(editing.delete_step(LESSON, "a:ask").source, "a:tell")
    with pytest.raises(CannotEdit, match="only section"):
        editing.delete_section(SHARING, "s")


def test_text_that_is_not_yaml_is_refused_with_its_line():
    with pytest.raises(CannotEdit, match="Line 2: This is not valid YAML"):
        set_value("a: 1\nb: c: d\n", ("a",), 2)


def test_a_one_field_edit_of_each_real_file_changes_only_that_field(real_activities):
    files = sorted(real_activities.iterdir())
    assert len(files) >= 40
    for file in files:
        source = file.read_bytes().decode()
        reading = read_activity(source)
        fields = {}
        for section_index, section in enumerate(reading.sketch.sections):
            for index in range(len(section.steps)):
                for field in ("title", "question", "tokens_for_ai", "processing_script"):
                    if reading.position(*(path := ("sections", section_index, "steps", index, field))):
                        fields[field] = path
        for field, path in fields.items():
            position, value = reading.position(*path), "Now: " + value_at(source, path)
            edited = set_value(source, path, value)
            assert value_at(edited, path) == value
            assert edited.startswith(source[: position.start]), (file.name, field)
            assert edited.endswith(source[position.end :]), (file.name, field)
            if source[position.start] == "|":
                lines = difflib.unified_diff(source.splitlines(), edited.splitlines(), n=0)
                assert sum(line.startswith("+ ") for line in lines) == 1, (file.name, field)


def test_copying_then_deleting_a_step_gives_each_real_file_back(real_activities):
    for file in sorted(real_activities.iterdir()):
        source = file.read_bytes().decode()
        steps = list(read_activity(source).sketch.steps)
        copied = editing.copy_step(source, steps[len(steps) // 2])
        assert editing.delete_step(copied.source, copied.select).source == source, file.name
