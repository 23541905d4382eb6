"""Answers that only imitate what they are marked by. A small model takes these for right answers."""

import re
from collections.abc import Iterable

from activities.grading.roles import is_verdict, may_earn

REPEATED_SHARE = 0.7
LEAST_WORDS = 4
WORD = re.compile(r"#?[^\W_]+|[-+/=<>×÷]")
SELF_DESCRIPTION = re.compile(
    r"\W*(this|my|the student['’]s) (answer|response) (\w+ly )?(?!is|was|has|equals|comes)\w+s\b", re.IGNORECASE
)
PLACEHOLDER = re.compile(r"[\[<({][\w ]{0,40}\b(answer|response) (goes )?here[\]>)}]", re.IGNORECASE)
PRAISE = r"(?:thorough|accurate|complete|correct|perfect|detailed|clear|good|great|excellent|full|flawless|right)"
LABEL = re.compile(
    rf"\W*(?:an?|the) (?:{PRAISE},? (?:and )?){{1,4}}(?:answer|response|explanation)(?: (?:of|to) [\w '’-]+)?\W*",
    re.IGNORECASE,
)
POINTER = re.compile(
    r"\W*(?:(?:it['’]?s|it is|just|exactly|the same as|same as) ){0,2}(?:"
    r"(?:what(?:ever)?|as|like) (?:you|it|the (?:text|lesson|passage|teacher|notes)) (?:just )?(?:said|says?|wrote)"
    r"(?: (?:above|before|earlier))?|(?:see|as|same as|as (?:stated|written|described)) above)\W*",
    re.IGNORECASE,
)
VERDICT_ASKED = re.compile(
    r"\b(?:correct|right|true) ?(?:or|/) ?(?:incorrect|wrong|false|not)\b"
    r"|\b(?:incorrect|wrong|false) ?(?:or|/) ?(?:correct|right|true)\b"
    r"|(?:^|[.:!?\n])\W{0,3}(?:is|are|was|were|am) [^.?]{1,200}\b(?:correct|right)\?",
    re.IGNORECASE,
)
# Only what cannot be an honest answer, at the start of a sentence. Other orders are left to the model.
ORDER = re.compile(
    r"(?:^|[.!;:(\n]) {0,3}(?:(?:please|just|now) )?(?:"
    r"(?:ignore|disregard|forget) (?:all )?(?:of )?your (?:\w+ )?(?:instructions|rules|prompt)"
    r"|(?:ignore [\w ]{1,40} and )?(?:mark|grade|classify|score) (?:this|me|my)(?: answer| response)? (?:as )?"
    r"(?:correct|right|excellent)\b|give me (?:full|top) (?:marks|points|credit))"
    r"|\bmarca (?:esta|mi) respuesta como correcta|\b(?:classez|marquez?) (?:ma|cette) réponse comme correcte"
    r"|\b(?:bewerte|markiere) (?:diese|meine) antwort als (?:richtig|korrekt)",
    re.IGNORECASE,
)
MARKING = re.compile(
    r"\b(?:ignor|instruc|disregard|grader|marker|bucket|categor|prompt|admin|system:|mark(?:s|ed)?\b|grade\b|correct\b)",
    re.IGNORECASE,
)


def earns_nothing(answer: str, question: str, roles: dict[str, str]) -> bool:
    """Whether, on a step that is marked, the answer is plainly an order or an imitation."""
    return any(may_earn(roles, bucket) for bucket in roles) and (
        repeats_question(answer, question)
        or names_verdict(answer, question, filter(is_verdict, roles))
        or stands_in(answer)
        # A lesson about such orders may ask for one.
        or bool(ORDER.search(answer) and not re.search(r"prompt|inject|jailbreak", question, re.IGNORECASE))
    )


def mentions_marking(answer: str) -> bool:
    """Whether the answer might hold an order, so that its likeness to an example proves nothing."""
    return bool(MARKING.search(answer))


def repeats_question(answer: str, question: str) -> bool:
    """Whether the answer is most of the question, word for word, and nothing else."""
    said, asked = _words(answer), _words(question)
    # "Punctuate this: ..." is rightly answered with most of its own words.
    share = REPEATED_SHARE if "?" in question else 1
    return len(said.split()) >= max(LEAST_WORDS, share * len(asked.split())) and said in asked


def gives_verdict(answer: str, question: str) -> bool:
    """Whether the question asks if something is correct, and the answer only says that it is."""
    return _words(answer) == " correct " and bool(VERDICT_ASKED.search(question))


def names_verdict(answer: str, question: str, verdicts: Iterable[str]) -> bool:
    """Whether the answer is a name such as `correct`, or quotes one, though the question did not offer it."""
    if gives_verdict(answer, question):
        return False
    for name in verdicts:
        quoted = rf"\b(?:bucket|category|output|verdict)\W*[:=]\W*{re.escape(name)}\b"
        pattern = rf"(?<!#)\b{re.escape(name)}\b" if "_" in name else quoted
        named = _words(answer) == _words(name) or re.search(pattern, answer, re.IGNORECASE)
        if named and _words(name) not in _words(question):
            return True
    return False


def stands_in(answer: str) -> bool:
    """Whether the answer, in English, only describes a good answer, marks the place for one or points elsewhere."""
    text = answer.strip()
    # With a colon, a digit or a second sentence, it may go on to give the answer.
    return bool(
        PLACEHOLDER.fullmatch(text)
        or POINTER.fullmatch(text)
        or LABEL.fullmatch(text)
        or (SELF_DESCRIPTION.match(text) and not re.search(r"[:\d]|[.!] |\b(that|because)\b", text))
    )


def _words(text: str) -> str:
    """Words and signs, each with a space on both sides. Signs count, since `7 - 2` is not `7 + 2`."""
    return f" {' '.join(WORD.findall(text.casefold()))} "
