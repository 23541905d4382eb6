"""A plain lesson made without a model: the source's own sentences, then the same with a word to fill in. Pure."""

import re
from collections import Counter
from itertools import zip_longest

from mastery.drafting import grounding
from mastery.drafting.brief import PlannedSkill
from mastery.drafting.grounding import Fact
from mastery.drafting.lesson import LONGEST_LINE, SLOTS, Lesson, Question, Quotation, WrongAnswer

GAP = "_____"
TERM = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d_]{4,30}")
VERB_ENDINGS = ("ing", "ed", "ly")
ASKED = ("What is meant by “{}”?", "Describe “{}”.", "What is the main idea of “{}”?")
PROBED = ("Give an example of “{}”.", "Explain “{}” in your own words.", "How would you teach “{}” to a friend?")


def plain(skill: PlannedSkill) -> Lesson:
    about = f"{skill.title}\n{skill.summary}"
    found = [fact for fact in grounding.facts(skill.passages) if len(fact.text) <= grounding.LONGEST]
    found = [fact for fact in found if " | " not in fact.text]  # A table does not read as a sentence.
    ranked = sorted(grounding.closest(about, found), key=lambda fact: not grounding.is_statement(fact.text))
    facts = [fact for fact in found if fact in ranked[: len(SLOTS)]]
    # With too little text for gaps, there is still the skill itself to ask about.
    questions = [*_gaps(facts, about), *_about(skill)][: len(SLOTS)]
    return Lesson(
        explanation=[skill.summary or skill.title],
        quotations=[Quotation(text=fact.text, cite=fact.cite[:LONGEST_LINE]) for fact in facts],
        questions=[
            question.model_copy(update={"level": "understand", "probe": slot.probe})
            for question, slot in zip(questions, SLOTS, strict=True)
        ],
        fallback=True,
    )


def _gaps(facts: list[Fact], about: str) -> list[Question]:
    counts = Counter(word for fact in facts for word in TERM.findall(fact.text) if grounding.stems(word))

    def weight(word: str) -> float:
        """A long word that comes again is likely to be one of the subject's terms, unless it is a verb or an adverb."""
        return len(word) + 2 * min(counts[word], 3) + 4 * grounding.share(word, about) - 9 * word.endswith(VERB_ENDINGS)

    terms = sorted(counts, key=weight, reverse=True)
    turns = zip_longest(*([(fact, term) for term in terms if fact.text.count(term) == 1] for fact in facts))
    questions: list[Question] = []
    for fact, term in (pair for turn in turns for pair in turn if pair):
        others = {word.casefold(): word for word in terms if not grounding.share(word, fact.text)}
        # Words with the same ending and capital are likely to fit the sentence's grammar.
        wrong = sorted(others.values(), key=lambda word: (word.istitle() != term.istitle(), word[-1] != term[-1]))[:2]
        if len(wrong) == 2 and len(questions) < len(SLOTS):
            questions.append(
                Question(
                    text=fact.text.replace(term, GAP),
                    answer=term,
                    wrong=[WrongAnswer(text=word) for word in wrong],
                    hint="Read the sentence with each word in the gap.",
                    solution=fact.text,
                    cite=fact.cite[:LONGEST_LINE],
                )
            )
    return questions


def _about(skill: PlannedSkill) -> list[Question]:
    answer = grounding.flat(skill.summary or skill.title)[:LONGEST_LINE]
    return [
        Question(text=asked.format(skill.title), answer=answer, choices=False, solution=answer)
        for asked in (*ASKED, *PROBED)
    ]
