import random
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from activities.format import read_file
from activities.walking import Walker
from activities.world import real_world

RUNS = 20
RUNS_WITH_SCRIPTS = 3


class Command(BaseCommand):
    help = "Play activities at random, with forced buckets and no model, and report how far the runs got."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--runs", type=int, help=f"default {RUNS}, or {RUNS_WITH_SCRIPTS} for a file with scripts")
        parser.add_argument("--seed", type=int, help="make chance fall the same way every time")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["runs"] is not None and options["runs"] < 1:
            raise CommandError("--runs must be at least 1.")
        seed = options["seed"]
        if seed is None:
            seed = random.randrange(1_000_000)
            self.stderr.write(f"To repeat this walk, add --seed {seed}.", style_func=str)
        failed = [file for file in options["files"] if not self.walk(file, options["runs"], seed)]
        if failed:
            raise CommandError(f"Could not walk {', '.join(failed)}.")

    def walk(self, file: str, runs: int | None, seed: int) -> bool:
        reading = read_file(file)
        if (activity := reading.activity) is None:
            for error in reading.errors:
                self.stdout.write(error.describe(file))
            return False
        runs = runs or (RUNS_WITH_SCRIPTS if activity.has_scripts else RUNS)
        walk = Walker(activity, real_world(activity, seed, model=False)).walk(runs)
        self.stdout.write(
            f"{file}: {len(walk.reached)} of {len(activity.steps)} steps reached, "
            f"{walk.ended} of {walk.runs} runs ended, {walk.turns} answers"
        )
        if unreached := [key for key in activity.steps if key not in walk.reached]:
            self.stdout.write(f"  not reached: {', '.join(unreached)}")
        for warning in walk.warnings.values():
            self.stdout.write(f"{file}: warning: a made-up answer failed {warning}")
        if walk.fault:
            self.stdout.write(f"{file}: error: engine fault {walk.fault}")
        return walk.fault is None
