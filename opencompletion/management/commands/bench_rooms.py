import asyncio
import json
import signal
import statistics
from dataclasses import asdict, astuple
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
from opencompletion.launch import LaunchFailed

USUAL_ACTIVITY = settings.BASE_DIR.parent / "shared/data/activities/activity30-logic-puzzles.yaml"
ROW = "{:<25}{:>10}{:>10}{:>7}{:>7}  {:<9}{}"


class Command(BaseCommand):
    help = "Time live rooms, on a new site and a mock model that this command starts."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("scenario", help=", ".join(SCENARIOS))
        parser.add_argument("--activity", type=Path, metavar="FILE", help="the activity to play")
        parser.add_argument("--learners", type=int, metavar="N", help="for throughput, class and shared")
        parser.add_argument("--builtin", action="store_true", help="run class on the built-in model, not the mock")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, scenario: str, activity: Path | None, as_json: bool, **options: Any) -> None:
        if scenario not in SCENARIOS:
            raise CommandError(f"There is no scenario “{scenario}”. Choose from: {', '.join(SCENARIOS)}.")
        if options["builtin"] and scenario != "class":
            raise CommandError("--builtin is only for the class scenario.")
        learners = options["learners"]
        if learners is not None and (learners < 1 or scenario in ("turn", "history", "code")):
            raise CommandError("--learners takes 1 or more, and turn, history and code always have one.")
        chosen = BUILT_IN_CLASS if options["builtin"] else SCENARIOS[scenario]
        activity = activity or (USUAL_ACTIVITY if USUAL_ACTIVITY.is_file() else _bundled())
        if errors := read_file(activity).errors:
            raise CommandError("\n".join(error.describe(str(activity)) for error in errors))
        self.stderr.write(f"Playing {activity.name}: {chosen.work}, {chosen.speed} model…", style_func=str)
        rounds = _measure(chosen, activity, learners)
        figures = {name: round(statistics.median(values), 3) if values else None for name, values in rounds.items()}
        if as_json:
            targets = {name: asdict(target) for name, target in chosen.targets.items() if target}
            about = {"scenario": scenario, "activity": activity.name}
            self.stdout.write(json.dumps({**about, **figures, "rounds": rounds, "targets": targets}))
            return
        self.stdout.write(f"{scenario}, playing {activity.name}")
        self.stdout.write(ROW.format("figure", "median", "baseline", "must", "goal", "meets", "rounds"))
        for name, target in chosen.targets.items():
            figure = figures[name]
            shown = "none" if figure is None else f"{figure:.2f}"
            meets = target.reached(figure) if target and figure is not None else ""
            levels = astuple(target) if target else ("", "", "")
            each = " ".join(f"{value:.2f}" for value in rounds[name])
            self.stdout.write(ROW.format(name, shown, *levels, meets, each))


def _bundled() -> Path:
    """The sample that asks for feedback most often, as the usual activity does at every question."""
    return max(sorted(settings.FIXTURES_DIR.glob("*.yaml")), key=lambda path: path.read_bytes().count(b"ai_feedback"))


def _measure(scenario: Scenario, activity: Path, learners: int | None) -> dict[str, list[float]]:
    # However this command is stopped, it stops what it started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with staged(activity, scenario.speed, scenario.together, learners) as stage:
            return asyncio.run(scenario.measure(stage))
    except (BenchFailed, LaunchFailed, RequestException, WebSocketException) as error:
        raise CommandError(f"The benchmark could not finish. {error}") from None
    except KeyboardInterrupt:
        raise CommandError("The benchmark was stopped.") from None
