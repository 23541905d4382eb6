"""Drafts an activity for each of briefs.yaml: python -m bench.drafting FOLDER. See docs/drafting-figures.md."""

import argparse
import json
import math
import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import django
import yaml

BRIEFS: list[dict[str, Any]] = yaml.safe_load(Path(__file__).with_name("briefs.yaml").read_bytes())
OUTCOMES = {"first": "first_try", "repaired": "repaired", "fallback": "fallback", "error": "error"}


class Result(NamedTuple):
    name: str
    how: str
    seconds: float
    calls: int
    checking_calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    problems: list[str]


def draft(case: dict[str, Any], folder: Path, use_cache: bool = False) -> Result:
    """Saves the activity as a course of its own. Anything short of a clean first try is also saved in failures/."""
    from activities.llm import usage
    from activities.llm.gateway import ModelUnavailable
    from bench.recording import recording
    from mastery.drafting import asking, drafting, writing
    from mastery.drafting.brief import Brief, Plan, PlannedSkill
    from mastery.sources import reading

    name, brief = case["name"], Brief(**case["brief"])
    passages = reading.read(f"{name}.md", case["source"].encode()).passages if "source" in case else []
    described = {"title": case["skill"], "summary": case["summary"], "kind": brief.kind}
    skill = PlannedSkill(id=name, criticality="critical", passages=passages, **described)
    (folder / name).mkdir(parents=True)
    replies = folder / name / "replies.jsonl"
    replies.touch()
    files: dict[str, bytes] = {}
    began = time.perf_counter()
    with (
        asking.counting(use_cache) as tally,
        recording(replies),
        patch.object(usage, "record", wraps=usage.record) as log,
    ):
        try:
            drafted = writing.write(skill, brief)
        except ModelUnavailable as error:
            how, problems = "error", [str(error)]
        else:
            how, problems = drafted.how, list(drafted.problems)
            files = drafting.files_of(Plan(title=skill.title, skills=[skill]), {name: (drafted.source, drafted.files)})
    seconds = time.perf_counter() - began
    for path, data in files.items():
        (folder / name / path).parent.mkdir(exist_ok=True)
        (folder / name / path).write_bytes(data)
    if how != "first" or problems:
        said = [line["text"] for line in map(json.loads, replies.read_bytes().splitlines()) if "text" in line]
        (folder / "failures").mkdir(exist_ok=True)
        account = "\n\n--- reply\n".join(["\n".join([f"{name}: {how}", *problems]), *said])
        (folder / "failures" / f"{name}.txt").write_text(account + "\n", encoding="utf-8")
    # The grader's calls, which check each question, cost tokens too.
    checks = [call.args[0] for call in log.call_args_list if call.args[0].purpose != asking.PURPOSE]
    read = tally.input_tokens + sum(check.input_tokens or 0 for check in checks)
    written = tally.output_tokens + sum(check.output_tokens or 0 for check in checks)
    return Result(name, how, seconds, tally.calls, len(checks), tally.cached, read, written, problems)


def figures(results: list[Result], prices: tuple[float, float] | None = None) -> dict[str, float | None]:
    """Rates are shares of all the briefs. Percentiles are by nearest rank."""
    count, times = len(results), sorted(result.seconds for result in results)
    read, written = sum(each.input_tokens for each in results), sum(each.output_tokens for each in results)
    return {
        "briefs": count,
        **{label: sum(result.how == how for result in results) / count for how, label in OUTCOMES.items()},
        **{f"p{rank}_seconds": times[math.ceil(count * rank / 100) - 1] for rank in (50, 95)},
        "calls": sum(result.calls for result in results),
        "checking_calls": sum(result.checking_calls for result in results),
        "cached": sum(result.cached for result in results),
        "input_tokens": read,
        "output_tokens": written,
        "cost": (read * prices[0] + written * prices[1]) / 1_000_000 if prices else None,
    }


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [case["name"] for case in BRIEFS]
    parser.add_argument("folder", type=Path, help="a new or empty folder for the activities, failures and figures")
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME", help=", ".join(names))
    parser.add_argument("--prices", nargs=2, type=float, metavar=("READ", "WRITTEN"), help="for a million tokens")
    parser.add_argument("--cache", action="store_true", help="use and fill the cache of replies")
    tape = parser.add_mutually_exclusive_group()
    tape.add_argument("--record", type=Path, metavar="FILE", help="add every reply to this file")
    tape.add_argument("--replay", type=Path, metavar="FILE", help="take the replies from this file")
    given = parser.parse_args()
    if given.folder.exists() and (not given.folder.is_dir() or any(given.folder.iterdir())):
        parser.error(f"{given.folder} is not a new or empty folder")
    if given.replay and not given.replay.is_file():
        parser.error(f"{given.replay} is not a file")
    if given.cache and (given.record or given.replay):
        parser.error("--cache cannot go with --record or --replay")
    return given


def main() -> None:
    given = options()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
    django.setup()
    from django.conf import settings
    from django.core.management import call_command

    from activities.grading import embedding
    from activities.llm import endpoints
    from activities.llm.builtin.process import running
    from bench.recording import NotRecorded, recording, replaying

    call_command("migrate", verbosity=0, skip_checks=True)
    embedding.encoder(wait=True)
    results = []
    with ExitStack() as stack:
        if given.replay:
            stack.enter_context(replaying(given.replay))
        elif endpoints.uses_builtin():
            stack.enter_context(running(settings.BUILTIN_MODEL_SOCKET, settings.BUILTIN_MODEL))
        if given.record:
            stack.enter_context(recording(given.record))
        try:
            for case in (case for case in BRIEFS if case["name"] in given.only):
                results.append(result := draft(case, given.folder, given.cache))
                print(f"{result.name}: {result.how}, {result.seconds:.1f} s, {result.calls} calls", file=sys.stderr)
        except KeyboardInterrupt:
            print("Stopped. The figures are for the briefs that were finished.", file=sys.stderr)
        except NotRecorded as error:
            raise SystemExit(str(error)) from None
    if not results:
        raise SystemExit(1)
    summary = figures(results, given.prices or ((0, 0) if endpoints.uses_builtin() else None))
    saved = {**summary, "replayed": bool(given.replay), "results": [result._asdict() for result in results]}
    (given.folder / "figures.json").write_text(json.dumps(saved, indent=2), encoding="utf-8")
    for name, value in summary.items():
        print(f"{name}: {'give --prices' if value is None else round(value, 4)}")


if __name__ == "__main__":
    main()
