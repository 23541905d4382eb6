import json

import pytest
import yaml
from django.core.management import call_command
from jsonschema import Draft7Validator

from activities.format import read_activity
from activities.format.help import help_at
from activities.format.schema import json_schema
from activities.tests.test_format_files import EXAMPLES
from activities.tests.test_format_problems import CLEAN, block, in_step, in_transition, swap, with_script


def faults(source):
    return [fault.message for fault in Draft7Validator(json_schema()).iter_errors(yaml.load(source, yaml.CSafeLoader))]


def test_the_address_is_public_and_the_command_prints_the_same(client, capsys):
    call_command("activity_schema")
    printed = json.loads(capsys.readouterr().out)
    Draft7Validator.check_schema(printed)
    assert client.get("/schema/activity.json").json() == printed


def test_the_samples_and_the_reference_pass(settings):
    sources = [*EXAMPLES, *(file.read_text(encoding="utf-8") for file in settings.FIXTURES_DIR.glob("*.yaml"))]
    assert len(sources) > len(EXAMPLES) > 0
    assert [fault for source in sources for fault in faults(source)] == []


def test_real_activities_pass(real_activities):
    found = {file.name: faults(file.read_bytes()) for file in real_activities.glob("*.yaml")}
    assert found and not any(found.values()), found


@pytest.mark.parametrize(
    "source",
    [
        with_script("x = 1"),
        block("{text: Hello, show_if: {score_gt: 1}}"),
        block("1066"),
        in_step("match: {correct: [frog, 3, {number: 3.5, tolerance: 1}]}"),
        in_step("max_attempts_per_step: unlimited", "hints:"),
        in_transition("metadata_remove: score"),
        in_transition("next_section_and_step: [{if: {score: 1}, goto: end}, {elif: {score: 2}, goto: end}]"),
        in_transition("next_section_and_step: [{else: null, goto: 'pond:bank'}]"),
        swap("incorrect: {}", "incorrect:"),
        "usual: &usual {score: 0}\nx-words: &words Hello\n" + swap("incorrect: {}", "incorrect: {<<: *usual}"),
    ],
)
def test_shorthands_and_other_spellings_pass(source):
    assert read_activity(source).errors == [] == faults(source)


@pytest.mark.parametrize(
    "source",
    [
        "titel: Pond\n" + CLEAN,
        "sections: []",
        swap("buckets:", "bukets:"),
        swap("        buckets: [correct, incorrect]\n", ""),
        swap("[correct, incorrect]", "correct"),
        swap("        content_blocks: [Goodbye]\n", ""),
        swap("title: Frog", "title:"),
        block("Note: this has a colon"),
        in_step("max_attempts_per_step: 0"),
        in_step("shuffle: 'yes'"),
        in_step("level: hard"),
        in_transition("score: 2"),
        in_transition("next_section_and_step: [{else: null}]"),
    ],
)
def test_typical_mistakes_fail(source):
    assert faults(source) and read_activity(source).problems


@pytest.mark.parametrize(
    ("line", "column", "key", "beside"),
    [
        (1, 1, "sections", "description"),
        (5, 1, "step_id", "hints"),
        (9, 25, "buckets", "choices"),
        (11, 12, "transitions", "score"),
        (12, 30, "metadata_add", "next_section_and_step"),
        (99, 99, "content_blocks", "question"),
    ],
)
def test_help_is_for_the_field_under_the_cursor(line, column, key, beside):
    here, others = help_at(read_activity(CLEAN), line, column)
    assert here.key == key and here.description
    assert {other.key for other in others} & {key, beside} == {beside}
