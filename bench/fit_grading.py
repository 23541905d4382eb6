"""Fits the grading weights on half of each file's questions: python -m bench.fit_grading CASES.csv... --cache FILE

It writes the model answer's head, and prints the lists for classify.learner.toml with cross-validated figures.
"""

import argparse
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django
import numpy as np

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
django.setup()

from django.conf import settings  # noqa: E402

from activities.grading import Example, benchmark, builtin, comparing, embedding, entailment, learner  # noqa: E402
from activities.grading.model_answer import HEAD, Comparison, normalised, signs  # noqa: E402
from activities.grading.roles import roles_of  # noqa: E402
from activities.grading.weighing import weigh  # noqa: E402
from activities.llm import endpoints  # noqa: E402
from activities.llm.builtin.process import running  # noqa: E402
from bench.grading_cases import questions  # noqa: E402
from people.database import prepare  # noqa: E402

ANSWERS, EXAMPLES, FOLDS = 60, 30, 5
PLAIN_SIGNS = 9  # those before the two inner states
STATE_SCALE = 0.6  # the spread of each state beside a plain sign's; smaller holds its weights back more
ROLES = roles_of(None, benchmark.BUCKETS)


def fit_choice(tables: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """One weight for each column of the buckets' rows, by Newton's method on the penalised likelihood."""
    weights = np.zeros(tables.shape[2])
    for _ in range(12):
        shares = np.exp(normalised(tables @ weights))
        centred = tables - np.einsum("nk,nkf->nf", shares, tables)[:, None]
        curvature = np.einsum("nk,nkf,nkg->fg", shares, centred, centred) + np.eye(len(weights))
        weights += np.linalg.solve(curvature, centred[np.arange(len(labels)), labels].sum(axis=0) - weights)
    return weights


def fit_head(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Penalised logistic regression, by gradient descent with momentum."""
    centre, scale = rows.mean(axis=0), np.ones(rows.shape[1])
    centre[0] = 0
    for state in np.split(np.arange(PLAIN_SIGNS, rows.shape[1]), 2):
        scale[state] = STATE_SCALE / np.sqrt(rows[:, state].var(axis=0).sum())
    scaled, wanted = ((rows - centre) * scale).astype(np.float32), np.eye(3, dtype=np.float32)[labels]
    weights, speed = np.zeros((2, rows.shape[1], 3), np.float32)
    for _ in range(200):
        speed = 0.92 * speed + (scaled.T @ (wanted - np.exp(normalised(scaled @ weights))) - weights) / len(rows)
        weights += speed
    head = weights * scale[:, None]
    head[0] -= centre @ head
    return head


def crossed(fit: Callable[..., np.ndarray], rows: np.ndarray, labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each answer's odds, from weights fitted without its question."""
    odds = np.zeros((len(rows), 3))
    for fold in range(FOLDS):
        odds[folds == fold] = normalised(rows[folds == fold] @ fit(rows[folds != fold], labels[folds != fold]))
    return odds


def fit_all(files: list[Path], cache: dict[Any, Any]) -> None:
    reader, encoder = entailment.reader(wait=True), embedding.encoder(wait=True)
    if reader is None or encoder is None:
        raise SystemExit("The entailment and embedding models are both needed.")
    cases: list[benchmark.Case] = []
    places, readings, for_model = [], [], []
    for source, file in enumerate(files):
        for number, answers in enumerate(found := questions(file, held_out=False)):
            # The chat model is slow, so it reads about 140 answers of a file.
            asked = 6 if len(found) < 30 else 4 * (number % 2 == 0)
            for n, case in enumerate(answers[:ANSWERS]):
                if (pair := (case.answer, case.reference)) not in cache:
                    cache[pair] = reader.read(*pair)
                if cache[pair]:
                    for_model += [len(cases)] * (n < asked)
                    cases.append(case)
                    places.append((source, number))
                    readings.append(entailment.Reading(*cache[pair]))
    sources, numbers = np.array(places).T
    labels, folds = np.array([benchmark.BUCKETS.index(case.label) for case in cases]), numbers % FOLDS

    def report(name: str, odds: np.ndarray, among: Any) -> None:
        for source, file in enumerate(files):
            own, truth = odds[sources[among] == source], labels[among][sources[among] == source]
            right, loss = own.argmax(axis=1) == truth, -own[np.arange(len(own)), truth].mean()
            bars = [(bar, np.exp(own.max(axis=1)) >= bar) for bar in (0.65, 0.7, 0.75)]
            decided = ", ".join(f"{sure.mean():.2f} at {bar} ({right[sure].mean():.2f} right)" for bar, sure in bars)
            print(f"  {name}, {file.stem}: {len(own)} answers, {right.mean():.3f} right, loss {loss:.3f}; {decided}")

    def fitted(name: str, tables: Any, among: Any) -> np.ndarray:
        print(name, "=", fit_choice(np.array(tables), labels[among]).round(2).tolist())
        report(name, odds := crossed(fit_choice, np.array(tables), labels[among], folds[among]), among)
        return odds

    rows = np.array(
        [signs(r, encoder.vector, c.question, c.reference, c.answer) for r, c in zip(readings, cases, strict=True)]
    )
    np.save(HEAD, fit_head(rows, labels).astype(np.float32))
    report("head", compared := crossed(fit_head, rows, labels, folds), slice(None))

    known = [
        (Example(c.answer, c.label), Comparison(r, odds)) for c, r, odds in zip(cases, readings, compared, strict=True)
    ]
    scored, plain, tables = [], [], []
    for place in sorted(set(places)):
        own = [n for n, each in enumerate(places) if each == place]
        for start in range(0, len(own) if len(own) > EXAMPLES else 0, 5):  # five answers share their examples
            turned = own[start:] + own[:start]
            shown = [known[n] for n in turned[5:][:EXAMPLES]]
            for n in own[start : start + 5]:
                scored.append(n)
                tables.append(comparing.evidence(encoder.vector, ROLES, shown, cases[n].answer, known[n][1]))
                notes = benchmark.step_of(cases[n], benchmark.BUCKETS)[1].instructions
                plain.append(learner.evidence(encoder.vector, notes, ROLES, [e for e, _ in shown], cases[n].answer)[0])
    fitted("weights", plain, scored)
    taught = dict(zip(scored, fitted("evidence", tables, scored), strict=True))

    model = {n: np.log(list(weigh(ROLES, *_readings(cases[n], cache)).values())) for n in for_model}
    report("model", np.array(list(model.values())), for_model)
    fitted("blend", [np.column_stack([compared[n], model[n]]) for n in model], for_model)
    both = [n for n in model if n in taught]
    fitted("taught_blend", [np.column_stack([taught[n], model[n]]) for n in both], both)


def _readings(case: benchmark.Case, cache: dict[Any, Any]) -> Any:
    if (key := ("model", case.question_id, case.answer)) not in cache:
        question = benchmark.step_of(case, benchmark.BUCKETS)[1]
        cache[key] = builtin.readings(endpoints.resolve(""), builtin.sorting(question, case.answer), question.buckets)
    return cache[key]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the models' readings between runs")
    options = parser.parse_args()
    if not endpoints.uses_builtin():
        raise SystemExit("These weights are for the built-in model, so unset MODEL_ENDPOINT_1.")
    cache = pickle.loads(options.cache.read_bytes()) if options.cache.exists() else {}
    prepare()
    try:
        with running(settings.BUILTIN_MODEL_SOCKET, settings.BUILTIN_MODEL):
            fit_all(options.cases, cache)
    finally:
        options.cache.write_bytes(pickle.dumps(cache))


if __name__ == "__main__":
    main()
