import asyncio
import json
import signal
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from requests import RequestException
from websockets import WebSocketException

from activities.format import read_file
from bench.rooms.learner import BenchFailed
from bench.rooms.scenarios import BUILT_IN_CLASS, SCENARIOS, Scenario
from bench.rooms.stage import staged
from bench.rooms.translate import RIDDLES
from bench.table import HEADING, Figure
from opencompletion.launch import LaunchFailed

USUAL_ACTIVITY = settings.BASE_DIR.parent / "shared/data/activities/activity30-logic-puzzles.yaml"
SIZED = [name for name, scenario in SCENARIOS.items() if scenario.learners]


class Command(BaseCommand):
    help = "Time live rooms, on a new site and a mock model that this command starts."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("scenario", help=", ".join(SCENARIOS))
        parser.add_argument("--activity", type=Path, metavar="FILE", help="the activity to play")
        parser.add_argument("--learners", type=int, metavar="N", help=f"for {', '.join(SIZED)}")
        parser.add_argument(
            "--database",
            default="",
            metavar="URL",
            help="a PostgreSQL server on which to make and drop a database; its processor time and memory are left out",
        )
        parser.add_argument("--builtin", action="store_true", help="run class on the built-in model, not the mock")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, scenario: str, activity: Path | None, as_json: bool, **options: Any) -> None:
        if scenario not in SCENARIOS:
            raise CommandError(f"There is no scenario “{scenario}”. Choose from: {', '.join(SCENARIOS)}.")
        if options["builtin"] and scenario != "class":
            raise CommandError("--builtin is only for the class scenario.")
        learners = options["learners"]
        if learners is not None and (learners < 1 or scenario not in SIZED):
            raise CommandError(f"--learners takes 1 or more, and is only for {', '.join(SIZED)}.")
        chosen = BUILT_IN_CLASS if options["builtin"] else SCENARIOS[scenario]
        learners = learners or chosen.learners
        activity = activity or (USUAL_ACTIVITY if USUAL_ACTIVITY.is_file() else _bundled(scenario))
        if errors := read_file(activity).errors:
            raise CommandError("\n".join(error.describe(str(activity)) for error in errors))
        self.stderr.write(f"Playing {activity.name}: {chosen.work}, {chosen.speed} model…", style_func=str)
        rounds = _measure(chosen, activity, learners, options["database"])
        if missing := [name for name, values in rounds.items() if not values]:
            why = f"No turn of {activity.name} had the feedback or next question needed for {', '.join(missing)}."
            if len(missing) == len(rounds):
                raise CommandError(f"{why} Choose another activity.")
            self.stderr.write(why)
        figures = [Figure(name, rounds[name], target, learners) for name, target in chosen.targets.items()]
        if as_json:
            medians = {figure.name: figure.median for figure in figures}
            targets = {name: asdict(target) for name, target in chosen.targets.items() if target}
            about = {"scenario": scenario, "activity": activity.name} | ({"learners": learners} if learners else {})
            self.stdout.write(json.dumps({**about, **medians, "rounds": rounds, "targets": targets}))
        else:
            self.stdout.write("\n".join([f"{scenario}, playing {activity.name}", HEADING, *map(str, figures)]))


def _bundled(scenario: str) -> Path:
    """The sample that asks for feedback most often, as the usual activity does at every question."""
    if scenario == "translate":
        return RIDDLES
    return max(sorted(settings.FIXTURES_DIR.glob("*.yaml")), key=lambda path: path.read_bytes().count(b"ai_feedback"))


def _measure(scenario: Scenario, activity: Path, learners: int, database: str) -> dict[str, list[float]]:
    # However this command is stopped, it stops what it started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with staged(activity, scenario.speed, scenario.together, learners, database) as stage:
            return asyncio.run(scenario.measure(stage))
    except (BenchFailed, LaunchFailed, RequestException, WebSocketException) as error:
        raise CommandError(f"The benchmark could not finish. {error}") from None
    except KeyboardInterrupt:
        raise CommandError("The benchmark was stopped.") from None
