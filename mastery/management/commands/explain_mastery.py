import json
import math
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from mastery import probe, rule
from mastery.definition import THRESHOLDS

WRITTEN = re.compile(rf"(?:(?P<probe>{'|'.join(probe.PARTS)}):)?(?P<item>[^=]+)=(?P<score>[^*]*)(?P<aided>\*?)")


class Command(BaseCommand):
    help = "Show what the mastery rule makes of some answers, one by one. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        # Checked in `handle`, since argparse would exit with 2.
        parser.add_argument("evidence", nargs="*", help="A=1, B=0.5, 'B=1*' if aided, or apply:C=1 in a probe.")
        parser.add_argument("--criticality", default="", help=f"Required: {', '.join(THRESHOLDS)}.")
        parser.add_argument("--items", default="", metavar="N", help="Required: how many items the skill has.")
        parser.add_argument("--prior", default="", metavar="LEVEL", help=f"As declared: {', '.join(rule.PRIORS)}.")
        parser.add_argument("--threshold", help="The skill's own, from 0 to 1.")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: str, criticality: str, items: str, prior: str, as_json: bool, **options: Any) -> None:
        if criticality not in THRESHOLDS:
            raise CommandError(f"--criticality must be one of {', '.join(THRESHOLDS)}{_given(criticality)}.")
        if not re.fullmatch(r"[0-9]{1,6}", items) or int(items) < 1:
            raise CommandError(f"--items must be a whole number from 1 to 999999{_given(items)}.")
        if prior not in ("", "none", *rule.PRIORS):
            raise CommandError(f"--prior must be one of {', '.join(rule.PRIORS)}{_given(prior)}.")
        own = options["threshold"]
        threshold = THRESHOLDS[criticality] if own is None else _share(own, "--threshold")
        evidence = [
            _read(text)._replace(items=int(items), threshold=threshold, critical=criticality == "critical")
            for text in options["evidence"]
        ]
        if (named := len({piece.item for piece in evidence})) > int(items):
            raise CommandError(f"The evidence names {named} items, but --items says that the skill has {items}.")
        standings = [rule.fold([], prior), *rule.trace(evidence, prior)]
        if as_json:
            after = [_facts(standing) for standing in standings[1:]]
            self.stdout.write(json.dumps({**_facts(standings[-1]), "threshold": threshold, "trace": after}))
            return
        needed = rule.streak_needed(int(items))
        self.stdout.write(f"Threshold {threshold:g}. A streak of {needed} masters the skill.")
        labels = ["(start)", *options["evidence"]]
        width = max(map(len, labels))
        notes = ["", *map("; ".join, map(_notes, evidence, standings, standings[1:]))]
        self.stdout.write(f"{'Answer':{width}}  Estimate  {'State':12}  Streak  Why")
        for label, now, note in zip(labels, standings, notes, strict=True):
            line = f"{label:{width}}  {now.estimate:8.4f}  {now.state:12}  {len(now.streak):6}  {note}"
            self.stdout.write(line.rstrip())


def _given(text: str) -> str:
    return f", not {text!r}" if text else ""


def _share(text: str, what: str) -> float:
    try:
        share = float(text)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise CommandError(f"{what} must be a number from 0 to 1{_given(text)}.")
    return share


def _read(text: str) -> rule.Evidence:
    if not (found := WRITTEN.fullmatch(text)):
        raise CommandError(f"{text!r} is not evidence. Write A=1, B=0.5, or 'B=1*' for an aided answer.")
    score = _share(found["score"], f"The score in {text!r}")
    return rule.Evidence(found["item"], score, aided=bool(found["aided"]), probe=found["probe"] or "")


def _facts(standing: rule.Standing) -> dict[str, Any]:
    names = ("state", "estimate", "streak", "ease", "flagged", "mistaken", "faded", "next_probe")
    return {name: getattr(standing, name) for name in names} | {"level": rule.level(standing.estimate)}


def _notes(piece: rule.Evidence, before: rule.Standing, after: rule.Standing) -> Iterator[str]:
    if after.next_probe:
        yield f"the probe goes on to {after.next_probe}"
    elif after.by_probe:
        yield "the probe is passed" if after.state == rule.MASTERED else "the probe is not passed"
    elif not piece.passed:
        yield "failed, which empties the streak" if before.streak else "failed"
    elif piece.aided:
        yield "passed with help, so it does not join the streak"
    elif after.streak == before.streak:
        yield "passed, but this item is in the streak already"
    elif after.state == rule.MASTERED != before.state:
        yield "fills the streak"
    else:
        yield "joins the streak"
    if after.ease and not before.ease:
        yield "an easier item comes next"
    if after.flagged and not before.flagged:
        yield "the solution is shown and the teacher is flagged"
    if after.faded and not before.faded:
        yield "it has faded, so review is offered"
