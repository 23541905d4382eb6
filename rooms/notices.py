"""The site's own words in a room. They are stored in English, and each viewer is shown their own language."""

import re
from functools import cache

from django.utils.translation import gettext, gettext_noop

from activities.rendering import render

HIDDEN = gettext_noop("A teacher has hidden this message.")
MOVED_ON = gettext_noop("Your teacher has moved you on.")
NO_REPLY = gettext_noop("The model could not write a reply here.")
# The engine knows nothing of Django, so its words are marked here.
FROM_THE_ENGINE = (
    gettext_noop("That is not possible yet."),
    gettext_noop("That was the last attempt at this question."),
    gettext_noop("Have a go first. There are hints once you have tried."),
    gettext_noop("There are no more hints for this question. Give your best answer."),
    gettext_noop("There is no help while you test out. Give your best answer, or stop and practise instead."),
)
# Why an answer waits or has failed, in the words of the activities app.
ABOUT_ANSWERS = (
    gettext_noop("This activity has ended."),
    gettext_noop("That answer could not be sorted, so no attempt was used. Please try again."),
    gettext_noop("That answer could not be marked, and it has not cost you an attempt. Try putting it another way."),
    gettext_noop(
        "This activity has no room to remember any more, so that answer was not used. "
        "Try a different one, or tell your teacher."
    ),
    gettext_noop("Something is wrong with this activity's script, so that answer was not used."),
    gettext_noop("This activity needs to run a script, which this site cannot do just now. Please tell your teacher."),
    gettext_noop("The activity could not work out what happens next. No attempt was used, so please try again."),
    gettext_noop("Many programs are being tested just now. Yours is in the queue."),
    gettext_noop("Programs cannot be run just now. Tell your teacher if this goes on."),
    gettext_noop("That program could not be tested, and it has not cost you an attempt. Please tell your teacher."),
    gettext_noop("The model is not set up properly. Please tell your teacher."),
    gettext_noop("The model could not read this."),
    gettext_noop("The model is busy just now."),
    gettext_noop("The model is not answering just now."),
    gettext_noop("The model is not running just now."),
    gettext_noop("The model could not start. Please tell your teacher."),
)
WHILE_STARTING = (
    gettext_noop("The model is still downloading."),
    gettext_noop("The model is still preparing."),
    gettext_noop("The model is still loading."),
)
CODE_UNAVAILABLE = gettext_noop("Programs cannot be run just now. Tell your teacher if this goes on.")
CODE_INTERRUPTED = gettext_noop("The server kept stopping while this program ran. Try it again.")
CODE_OUTPUT_CUT = gettext_noop("The program printed so much that only part was kept.")
NOW_RIGHT = gettext_noop("Your teacher has changed the mark for this answer. It now counts as right.")
NOW_PARTLY_RIGHT = gettext_noop("Your teacher has changed the mark for this answer. It now counts as partly right.")
NOW_WRONG = gettext_noop("Your teacher has changed the mark for this answer. It now counts as not quite right.")
NOW_UNMARKED = gettext_noop("Your teacher has changed the mark for this answer. It counts as neither right nor wrong.")
MARK_STANDS = gettext_noop("Your teacher has looked at this answer, and the mark stays the same.")
MARK_PUT_BACK = gettext_noop("Your teacher has put back the first mark for this answer.")
FROM_REVIEW = (NOW_RIGHT, NOW_PARTLY_RIGHT, NOW_WRONG, NOW_UNMARKED, MARK_STANDS, MARK_PUT_BACK)
PRACTISING = gettext_noop("Get different questions right first time, one after another, to master this skill.")
REVIEWING = gettext_noop("You have mastered this skill. Here are a few questions to keep it fresh.")
TESTING_OUT = gettext_noop("Testing out takes up to three questions, with one answer to each and no hints.")
NEXT_QUESTION = gettext_noop("Here is the next question.")
ANOTHER_WAY = gettext_noop("That was a tricky one. Try this next.")
WITH_AN_EXAMPLE = gettext_noop("That was a tricky one. Read this worked example, then try the question after it.")
TEACHER_TOLD = gettext_noop("This question is a hard one. Your teacher can see that you could use some help with it.")
ENDINGS = {
    "mastered": gettext_noop("You have mastered this skill. Well done!"),
    "tested": gettext_noop("You have shown that you know this skill already. Well done!"),
    "reviewed": gettext_noop("That is the end of this review."),
    "enough": gettext_noop("That is enough for one sitting. Take a break, and carry on when you like."),
    "learning": gettext_noop("There is a little more to learn here, and that is fine. Practice will get you there."),
    "waiting": gettext_noop(
        "The model was not sure of a mark, so your teacher will check it. You can practise meanwhile."
    ),
    "undecided": gettext_noop("Those answers could not settle it either way. You can practise, or try again."),
    "left": gettext_noop("You can carry on whenever you like."),
}
IN_SITTINGS = (PRACTISING, REVIEWING, TESTING_OUT, NEXT_QUESTION, ANOTHER_WAY, WITH_AN_EXAMPLE, TEACHER_TOLD)
IN_ROOMS = {*IN_SITTINGS, *ENDINGS.values(), *FROM_REVIEW, MOVED_ON, NO_REPLY, *FROM_THE_ENGINE}

_rendered = cache(render)


def about_answer(notice: str) -> str:
    if progress := re.fullmatch(r"(.+)( \(\d+%\))\.", notice):
        return f"{gettext(progress[1] + '.').removesuffix('.')}{progress[2]}."
    return notice and gettext(notice)


def html(notice: str) -> str:
    return _rendered(gettext(notice))
