"""The mock model's outlines and lessons, cut from the material in the prompt so that they pass drafting's checks."""

import re
import zlib

OUTLINE, LESSON = "You plan short courses", "You are an expert teacher"
# The mock grader knows these for wrong.
WRONG = ("Nothing at all", "Pure chance", "It happens by chance, for no reason.")
ASPECTS = ("Foundations", "Methods", "Uses", "Pitfalls", "Examples", "Limits", "History", "Terms", "Tools", "Debates")
WITHOUT_SOURCE = (
    "{} rests on a few simple principles.",
    "Each principle describes a cause and its effect.",
    "Worked examples show the method one stage at a time.",
    "Beginners often confuse ideas with similar names.",
    "A quick estimate catches most careless errors.",
    "Regular practice makes the steps easier to recall.",
)


def reply(prompt: str, asked: str) -> str:
    """`asked` is the prompt's last message."""
    if prompt.startswith(OUTLINE):
        return _outline(prompt)
    material = _after("<material>\n", asked.partition("</material>")[0], r"(?s:.*)")
    if "for a bar chart" in prompt:
        points = re.findall(r"\b([A-Z][a-z]{3,})[^.\d\n]{1,40}(\d+)\b", material)[:6]
        return "\n".join(["Title: The figures compared", *(f"Point: {name} = {figure}" for name, figure in points)])
    if fact := _after("\nFact: ", asked):
        return _question(fact, "in one sentence of their own" in prompt, zlib.crc32(prompt.encode()))
    skill = _after("Skill: ", asked).partition(".")[0]
    return " ".join(_sentences(material)[:8]) or " ".join(WITHOUT_SOURCE).format(skill)


def _outline(prompt: str) -> str:
    material = _after("<source_text>\n", prompt.partition("</source_text>")[0], r"(?s:.*)")
    headings = list(dict.fromkeys(re.findall(r"^# (.+)", material, re.MULTILINE)))
    title = _after("wants a course on: ", prompt) or next(iter(headings), "A short course")
    if "you name the whole course" in prompt:
        return f"Title: {_after('From: ', material)}"
    if "Name the one skill" in prompt:
        earlier = len(re.findall(r"(?:^|; )\d+\. ", _after("must not repeat: ", prompt)))
        name = f"{next(iter(headings), 'Part').rpartition('› ')[2]} ({earlier + 1})"
        summary = next(iter(_sentences(material)), " ".join(material.split())[:200])
        return f"Skill: {name}\nSummary: {summary}\nNeeds: {earlier or 'none'}\nKind: mix"
    count, said = int(_after("Plan exactly ", prompt, r"\d+")), _sentences(material)
    names = [*headings[-count:], *ASPECTS, "Questions", "Projects"][:count]
    lines = [f"Title: {title}", "About: The main ideas, one at a time."]
    for n, name in enumerate(names):
        summaries = _sentences(material.partition(f"# {name}\n")[2]) or said[n:]
        summary = next(iter(summaries), f"Explain the {name.lower()}.")
        lines += [
            f"Skill {n + 1}: {name}",
            f"Summary: {summary}",
            f"Importance: {'recommended' if n else 'critical'}",
            f"Needs: {n or 'none'}",
            "Kind: mix",
        ]
    return "\n".join(lines)


def _question(fact: str, own_words: bool, seed: int) -> str:
    words = [word for word in re.findall(r"\w{4,20}", fact) if fact.lower().count(word[:4].lower()) == 1] or [fact]
    word = words[seed % len(words)]
    gapped = fact.replace(word, "…")
    if own_words:
        lines = [f"Question: Finish this in your own words: {gapped}", f"Answer: {word}", f"Wrong: {WRONG[2]}"]
    else:
        lines = [f"Question: Which fits? {gapped}", f"Answer: {word}", *(f"Wrong: {each}" for each in WRONG[:2])]
    return "\n".join([*lines, "Hint: Think back to the explanation.", "Mistake: Thinks that it is down to chance"])


def _sentences(text: str) -> list[str]:
    prose = " ".join(re.sub(r"^# .*", "", text, flags=re.MULTILINE).split())
    return [each for each in re.split(r"(?<=[.!?]) ", prose) if 30 <= len(each) <= 300 and each.endswith(".")]


def _after(label: str, text: str, what: str = ".*") -> str:
    found = re.search(f"{re.escape(label)}({what})", text)
    return found[1].strip() if found else ""
