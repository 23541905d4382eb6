from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from activities import publishing
from activities.studio import intake, media, parcels
from activities.studio.parcels import BadParcel, Parcel

NOTHING = "Nothing was imported.\n"


class Command(BaseCommand):
    help = (
        "Publish activity files, or zips of them, with what they use from a media folder beside them. "
        "One whose slug exists becomes a new version. If any file is invalid, none is imported."
    )
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--slug", help="the activity's short name; by default, the file's name")

    def handle(self, *args: Any, files: list[Path], slug: str | None, **options: Any) -> None:
        if slug is not None and slug.lower() != publishing.slug_for(slug):
            raise CommandError(f"“{slug}” cannot be a slug. Try --slug {publishing.slug_for(slug)}")
        with ExitStack() as open_files:
            named: dict[str, tuple[str, Parcel]] = {}
            for path in dict.fromkeys(files):
                for label, parcel in self.unpack(path, open_files):
                    name = slug or publishing.slug_for(parcel.file.path.stem)
                    if name in named:
                        raise CommandError(
                            f"{named[name][0]} and {label} would both be “{name}”. Give each its own --slug."
                        )
                    named[name] = label, parcel
            self.publish(named)

    def unpack(self, path: Path, open_files: ExitStack) -> list[tuple[str, Parcel]]:
        """Each activity in a file, with what to call it in a message."""
        try:
            if not parcels.is_zip(path.name):
                return [(str(path), parcels.on_disk(path))]
            found = parcels.unzip(open_files.enter_context(path.open("rb")))
        except OSError as error:
            raise CommandError(f"{NOTHING}{path}:1:1: error: The file cannot be read: {error.strerror}.") from None
        except BadParcel as error:
            raise CommandError(f"{NOTHING}{path}: {error}") from None
        if not any(parcel.is_yaml for parcel in found):
            raise CommandError(f"{NOTHING}{path} holds no .yaml file.")
        for parcel in found:
            if not parcel.is_yaml:
                self.stderr.write(f"{path}/{parcel.file.path}: left out, since it is not a .yaml file")
        return [(f"{path}/{parcel.file.path}", parcel) for parcel in found if parcel.is_yaml]

    def publish(self, named: dict[str, tuple[str, Parcel]]) -> None:
        readings, errors = {}, []
        for name, (label, parcel) in named.items():
            try:
                readings[name] = publishing.read(intake.text_of(parcel.file))
                errors += [error.describe(label) for error in readings[name].errors]
            except BadParcel as error:
                errors.append(f"{label}:1:1: error: {error}")
        if errors:
            raise CommandError(NOTHING + "\n".join(errors))
        with transaction.atomic():
            versions = {name: publishing.publish(reading, slug=name) for name, reading in readings.items()}
        for name, version in versions.items():
            self.stdout.write(f"{name}: published version {version.number}")
            for reason in media.attach(version.activity, named[name][1], version.source):
                self.stderr.write(f"{name}: left out {reason}")
            if version.activity.archived:
                self.stderr.write(f"{name} is archived, so students cannot start it.")
