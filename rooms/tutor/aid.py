"""Recording that the tutor has helped with whatever questions a learner has open."""

from rooms.models import Aid, Message, Run

MOST_LOOKED_BACK = 50


def record(reply: Message) -> None:
    """In every room that plays one of the course's activities, since the question may be in another tab."""
    open_runs = Run.objects.filter(
        status=Run.Status.PLAYING,
        room__memberships__user=reply.audience_id,
        version__activity__parts__course=reply.room.course_id,
    )
    # The tutor begins nothing during a probe, so this reply was asked for before the probe's question was seen.
    for run in open_runs.exclude(purpose=Run.Purpose.PROBE):
        Aid.objects.get_or_create(reply=reply, run=run, visit=run.state.visit)


def carry_over(run: Run) -> None:
    """Stopping a quiz and starting it again does not undo help with a question that was left unanswered."""
    earlier = run.room.runs.filter(skill=run.skill_id, version=run.version_id, pk__lt=run.pk).order_by("-pk")
    for pk, status, steps in earlier.values_list("pk", "status", "scored_steps")[:MOST_LOOKED_BACK]:
        if steps == run.scored_steps:
            if status == Run.Status.CANCELLED:
                replies = Aid.objects.filter(run=pk).values_list("reply", flat=True)
                Aid.objects.bulk_create(Aid(reply_id=reply, run=run, visit=run.state.visit) for reply in replies)
            return
