"""Keeping the files that programs make, within limits, and deleting them in time."""

import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q, Sum
from django.utils import timezone

from codeexec import programs
from codeexec.limits import MB
from rooms.code import sniffing
from rooms.database import in_database
from rooms.models import Artifact, CodeRun

MOST_A_PERSON, MOST_IN_ALL = 200 * MB, 5000 * MB
DAYS_KEPT = 30
PREVIEW_BYTES = 2000
DELETED_AT_ONCE = 200


def oldest_kept() -> datetime:
    return timezone.now() - timedelta(days=DAYS_KEPT)


def keep(run: CodeRun, made: Sequence[programs.Artifact]) -> list[Artifact]:
    """Those that fit. Rows come before files, so a worker that dies leaves no file that nothing would delete."""
    if not made:
        return []
    space = in_database(_space_for, run)
    fitting: list[tuple[Artifact, bytes]] = []
    for each in made:
        if len(fitting) < programs.MAX_ARTIFACTS and len(each.data) <= space:
            space -= len(each.data)
            fitting.append((_described(run, each), each.data))
    kept = in_database(Artifact.objects.bulk_create, [artifact for artifact, _data in fitting])
    for artifact, data in fitting:
        default_storage.save(artifact.file.name, ContentFile(data))
    return kept


def discard(kept: Sequence[Artifact]) -> None:
    for artifact in kept:
        default_storage.delete(str(artifact.file))
    in_database(Artifact.objects.filter(pk__in=[artifact.pk for artifact in kept]).delete)


def expire() -> None:
    """Deleting a row deletes its file. A run that no room shows goes when its files would."""
    before = oldest_kept()
    for old in (
        Artifact.objects.filter(created__lt=before),
        CodeRun.objects.filter(message=None, created__lt=before),
    ):
        if some := list(old.order_by("created").values_list("pk", flat=True)[:DELETED_AT_ONCE]):
            old.filter(pk__in=some).delete()


def _space_for(run: CodeRun) -> int:
    used = Artifact.objects.aggregate(
        everyone=Sum("size", default=0), theirs=Sum("size", filter=Q(code_run__author=run.author_id), default=0)
    )
    return min(programs.MAX_ARTIFACT_BYTES, MOST_A_PERSON - used["theirs"], MOST_IN_ALL - used["everyone"])


def _described(run: CodeRun, made: programs.Artifact) -> Artifact:
    content_type = sniffing.content_type(made.data)
    return Artifact(
        code_run=run,
        name=sniffing.plain_name(made.name),
        file=f"artifacts/{uuid.uuid4().hex}",
        size=len(made.data),
        content_type=content_type,
        preview=made.data[:PREVIEW_BYTES].decode(errors="ignore") if content_type == sniffing.TEXT else "",
    )
