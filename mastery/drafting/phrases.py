"""What the site itself says in a drafted lesson. It follows the lesson's language, whatever the teacher's is."""

from typing import NamedTuple

from mastery.drafting import grounding
from mastery.drafting.lesson import Lesson


class Phrases(NamedTuple):
    right: str
    mistaken: str
    nudge: str
    finished: str
    end: str
    chart: str
    item: str
    value: str
    source: str


PHRASES = {
    "English": Phrases(
        *("Yes.", "Watch out for this mistaken idea: “{}”"),
        "Have a go at the question. One sentence is enough.",
        *("Finished", "That is the end of this lesson.", "Chart", "Item", "Value", "Source:"),
    ),
    "Spanish": Phrases(
        *("Sí.", "Cuidado con esta idea equivocada: «{}»"),
        "Intenta responder a la pregunta. Basta con una frase.",
        *("Fin", "Aquí termina esta lección.", "Gráfico", "Elemento", "Valor", "Fuente:"),
    ),
    "French": Phrases(
        *("Oui.", "Attention à cette idée fausse : « {} »"),
        "Essaie de répondre à la question. Une phrase suffit.",
        *("Fin", "Cette leçon est terminée.", "Graphique", "Élément", "Valeur", "Source :"),
    ),
    "German": Phrases(
        *("Ja.", "Vorsicht vor diesem Irrtum: „{}“"),
        "Versuche, die Frage zu beantworten. Ein Satz genügt.",
        *("Ende", "Hier endet diese Lektion.", "Diagramm", "Eintrag", "Wert", "Quelle:"),
    ),
    "Italian": Phrases(
        *("Sì.", "Attenzione a questa idea sbagliata: «{}»"),
        "Prova a rispondere alla domanda. Basta una frase.",
        *("Fine", "La lezione finisce qui.", "Grafico", "Voce", "Valore", "Fonte:"),
    ),
    "Portuguese": Phrases(
        *("Sim.", "Cuidado com esta ideia errada: “{}”"),
        "Tente responder à pergunta. Basta uma frase.",
        *("Fim", "Esta lição termina aqui.", "Gráfico", "Item", "Valor", "Fonte:"),
    ),
}


def phrases_for(lesson: Lesson) -> Phrases:
    texts = lesson.explanation + [each.text for each in lesson.quotations] + [each.text for each in lesson.questions]
    return PHRASES.get(grounding.language(" ".join(texts)), PHRASES["English"])
