"""A preview's run. The browser holds it between turns, signed, so going back a turn is only using an older copy."""

import json
from typing import Any

from django.core import signing
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from activities import drafts, engine
from activities.editor.exchange import Refused
from activities.models import Activity
from activities.programs import trimmed
from activities.rendering import render
from activities.terminal import Message, NeedsModel, Played, Player, as_markdown
from people.models import User

# The closing assessment reads only the end of a long run.
TRANSCRIPT_KEPT = 200


class Preview:
    def __init__(self, activity: Activity, teacher: User, *, model: bool) -> None:
        reading = drafts.read(drafts.of(activity).source)
        if reading.activity is None:
            error = reading.errors[0]
            message = _("The draft can be played once its errors are fixed. Line %(line)s: %(message)s")
            raise Refused(message % {"line": error.line, "message": error.message})
        self.printed: list[str] = []
        self.outages: list[str] = []
        self.player = Player(reading.activity, str(teacher), None, model, self.printed.append, self.outages.append)
        self.model, self.teacher = model, teacher
        self._salt = f"preview:{activity.pk}"

    def start(self, at: str | None) -> Played:
        if at is not None and at not in self.player.activity.steps:
            raise Refused(_("That step is no longer in the draft. Select another, or restart."))
        return self.player.start(at)

    def resume(self, run: str) -> None:
        """Carries on in the draft as it now is."""
        try:
            state, transcript = signing.loads(run, salt=self._salt)
        except signing.BadSignature:
            raise Refused(_("This preview cannot go on. Restart it.")) from None
        self.player.state = engine.State.from_json(state)
        self.player.transcript = [(who, text) for who, text in transcript]
        step = self.player.activity.steps.get(state["step"])
        if step is None or step.question is None:
            raise Refused(_("That question is no longer in the draft. Undo, or restart."))

    @property
    def wants_program(self) -> bool:
        return self.player.activity.steps[str(self.player.state.step)].code is not None

    def as_answer(self, typed: str) -> str:
        """As a room would take it, for the question that is being asked."""
        if len(typed) > engine.LONGEST_ANSWER:
            raise Refused(_("An answer may have up to %(most)s characters.") % {"most": f"{engine.LONGEST_ANSWER:,}"})
        text = typed.replace("\0", "")
        return trimmed(text) if self.wants_program else text.strip()

    def explain(self, failure: engine.TurnFailed) -> dict[str, str]:
        if not isinstance(failure, NeedsModel):
            return {"notice": failure.notice, "detail": failure.detail}
        if self.model:
            self.outages.append(failure.detail)
        return {"notice": _("Only the model could sort this answer, so no attempt was used."), "detail": ""}

    def describe(self, played: Played, **context: Any) -> dict[str, Any]:
        """What the panel shows after a turn, and the run to send with the next."""
        activity, state = self.player.activity, self.player.state
        boards = [item for item in played.messages if isinstance(item, engine.Picture) and item.standing]
        prompt = engine.prompt(activity, state)
        code = activity.steps[prompt.question.step].code if prompt else None
        context |= {
            "sorted": played.sorted,
            "messages": [_shown(item) for item in played.messages if item not in boards],
            "printed": "".join(self.printed).strip(),
            "name": self.player.name,
        }
        kept = [state.to_json(), self.player.transcript[-TRANSCRIPT_KEPT:]]
        return {
            "run": signing.dumps(kept, salt=self._salt, compress=True),
            "html": render_to_string("editor/try_turn.html", context),
            "board": _shown(boards[-1])["html"] if boards else None,
            "metadata": [(key, json.dumps(value, ensure_ascii=False)) for key, value in state.metadata.items()],
            "outage": self.outage(),
            "prompt": prompt
            and {
                "step": prompt.question.step,
                "choices": prompt.choices,
                "select_all": prompt.select_all,
                "attempts_left": prompt.attempts_left,
                "progress": prompt.progress,
                "buckets": activity.steps[prompt.question.step].buckets,
                "code": code and {"language": code.language, "starter": code.starter, "visit": state.visit},
            },
        }

    def outage(self) -> str:
        if not self.outages:
            return ""
        notice = _("The model is not answering. Choices, match rules and forced buckets still work.")
        # The cause names settings that only an administrator can change.
        return f"{notice} {self.outages[0]}" if self.teacher.is_superuser else notice


def _shown(item: Message | engine.Picture) -> dict[str, str]:
    if isinstance(item, engine.Picture):
        return {"kind": "picture", "html": render(as_markdown(item))}
    by_model = item.kind in ("feedback", "assessment")
    return {"kind": item.kind, "label": item.label, "html": render(item.markdown, by_model=by_model)}
