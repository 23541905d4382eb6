"""Recording that the tutor has helped with whatever questions a learner has open."""

from rooms.models import Aid, Message, Run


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
