"""The templates that a new activity can start from. The form editor can reshape every part of them."""

from dataclasses import dataclass
from importlib.resources import files

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _


@dataclass(frozen=True)
class Starter:
    key: str
    name: Promise
    purpose: Promise

    @property
    def source(self) -> str:
        return files(__name__).joinpath(f"{self.key}.yaml").read_text(encoding="utf-8")


STARTERS = {
    starter.key: starter
    for starter in (
        Starter("quiz", _("Quiz"), _("Questions in order, with hints and another try.")),
        Starter("story", _("Story"), _("Students decide what happens, and the path branches.")),
        Starter("discussion", _("Discussion"), _("Students take a side, then meet the other one.")),
        Starter("game", _("Game"), _("Pick a challenge, solve it and win a prize.")),
        Starter("blank", _("Blank"), _("One question, for you to build on.")),
    )
}
