from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from pydantic import BaseModel

from activities import engine
from activities.editor.exchange import Refused, body, editing
from activities.editor.preview.run import Preview
from activities.models import Activity
from activities.terminal import Played
from people.access import SignedIn


class Start(BaseModel):
    step: str | None = None


class Answer(BaseModel):
    run: str
    text: str
    bucket: str | None = None
    model: bool = True


class Sample(BaseModel):
    step: str
    text: str
    run: str | None = None  # a preview standing at this step, whose metadata the sample should meet
    model: bool = True


@require_POST
@editing
def start(request: SignedIn, activity: Activity) -> HttpResponse:
    # The panel starts afresh after each edit, which should cost no model call.
    preview = Preview(activity, request.user, model=False)
    return JsonResponse(preview.describe(preview.start(body(request, Start).step)))


@require_POST
@editing
def answer(request: SignedIn, activity: Activity) -> HttpResponse:
    sent = body(request, Answer)
    preview = Preview(activity, request.user, model=sent.model)
    preview.resume(sent.run)
    text, is_program = preview.as_answer(sent.text), preview.wants_program
    try:
        played, failure = preview.player.take_turn(text, sent.bucket), None
    except engine.TurnFailed as error:
        played, failure = Played([]), preview.explain(error)
    shown = preview.describe(played, answer=text, is_program=is_program, failure=failure)
    return JsonResponse(shown | {"failed": failure is not None})


@require_POST
@editing
def sample(request: SignedIn, activity: Activity) -> HttpResponse:
    """Sorts one answer, and takes no turn."""
    sent = body(request, Sample)
    preview = Preview(activity, request.user, model=sent.model)
    if sent.run:
        preview.resume(sent.run)
    else:
        preview.start(sent.step)
    if preview.player.state.step != sent.step:
        raise Refused(_("This step asks no question, so it has no answers to sort."))
    text = preview.as_answer(sent.text)
    try:
        context: dict[str, object] = {"sorted": preview.player.sort(preview.player.hear(text))}
    except engine.TurnFailed as error:
        context = {"failure": preview.explain(error)}
    return JsonResponse({"html": render_to_string("editor/try_sorted.html", context), "outage": preview.outage()})
