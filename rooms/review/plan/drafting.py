"""A published step's place in its activity's draft, and the two changes that may be made there."""

import hashlib
from dataclasses import dataclass

from django.utils.translation import gettext as _

from activities import drafts
from activities.format import editing
from activities.format.editing.document import parse
from activities.format.editing.outline import find_step
from activities.format.tree import Path
from activities.models import Draft, Step
from people.models import User


@dataclass(frozen=True)
class Drafted:
    draft: Draft
    key: str
    path: Path  # of the step's grading instructions
    instructions: str

    @property
    def mark(self) -> str:
        """A form sends this back, to show which instructions its teacher was looking at."""
        return hashlib.sha256(self.instructions.encode()).hexdigest()


def find(step: Step) -> Drafted:
    """Raises CannotEdit if the draft cannot be read, or has lost the step."""
    draft = drafts.of(step.section.version.activity)
    based = Step.objects.filter(section__version=draft.based_on_id, identity=step.identity).first()
    moved = {published: now for now, published in draft.origins.items()}
    if not based or (based.key not in moved and based.key in draft.origins):
        raise editing.CannotEdit(_("This step is no longer in the draft."))
    key = moved.get(based.key, based.key)
    path = (*find_step(parse(draft.source).data, key).path, "tokens_for_ai")
    return Drafted(draft, key, path, str(editing.value_at(draft.source, path) or ""))


def rewrite(drafted: Drafted, instructions: str, teacher: User) -> None:
    drafts.save(drafted.draft, editing.set_value(drafted.draft.source, drafted.path, instructions), teacher)


def add_bucket(drafted: Drafted, name: str, meaning: str, teacher: User) -> None:
    """The instructions gain a line too, since a name alone tells the model little."""
    source = editing.add_bucket(drafted.draft.source, drafted.key, name, {}).source
    instructions = f"{drafted.instructions.rstrip()}\n{name}: {meaning}".lstrip()
    drafts.save(drafted.draft, editing.set_value(source, drafted.path, instructions), teacher)
