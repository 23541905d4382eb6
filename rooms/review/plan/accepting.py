"""Taking a proposal into the draft."""

from django.db import transaction
from django.utils.translation import gettext as _

from activities import planning
from activities.format.editing import CannotEdit
from people.models import User
from rooms.models import Proposal
from rooms.review.plan import drafting


def quoted_in(text: str, proposal: Proposal) -> list[str]:
    answers = proposal.sources.order_by("pk").values_list("answer__text", flat=True)
    return planning.quotations(text, answers, f"{proposal.before}\n{proposal.step.question}")


@transaction.atomic
def accept(
    teacher: User, proposal: Proposal, drafted: drafting.Drafted, text: str, *, replaces: str, keep_quotations: bool
) -> None:
    """`replaces` is the mark of the instructions that the teacher was shown."""
    if not text:
        raise CannotEdit(_("The instructions cannot be empty."))
    if replaces != drafted.mark:
        raise CannotEdit(_("Nothing was saved: the draft’s instructions have changed. Check the difference again."))
    if not keep_quotations and quoted_in(text, proposal):
        raise CannotEdit(_("Nothing was saved: it repeats students’ words. Reword it, or tick that they may stay."))
    drafting.rewrite(drafted, text, teacher)
    proposal.delete()
