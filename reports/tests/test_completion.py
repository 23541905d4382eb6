from reports.completion import note, selected_rows
from reports.selection import Selection


def rows():
    return list(selected_rows(Selection()))


def summary():
    return [(row.learner, (r := row.result).status, r.questions, r.attempts, r.score) for row in rows()]


def test_each_status_with_its_counts_and_score(school):
    link = school.link()
    school.play(school.join(link, "Dee"), status="playing", visited=["a"])
    school.play(school.join(link, "cy"), ("a", 1), status="cancelled")
    school.play(school.join(link, "Bo"), ("a", 0.5), status="playing", visited=["a"])
    school.play(school.join(link, "Al"), ("menu", None), ("a", None), ("a", 0), ("a", 1), ("b", 1))
    assert summary() == [
        ("Al", "completed", 3, 5, 0.5),
        ("Bo", "in progress", 1, 1, 0.5),
        ("cy", "cancelled", 1, 1, 0.5),
        ("Dee", "not started", 0, 0, None),
    ]


def test_an_activity_with_no_questions_is_completed_with_no_score(school):
    school.play(school.join(school.link(), "Al"), visited=[])
    assert summary() == [("Al", "completed", 0, 0, None)]


def test_answers_that_were_not_graded_are_not_attempts(school):
    al = school.join(school.link(), "Al")
    run = school.play(al, ("a", 1), status="playing", visited=["a"])
    for status in ("waiting", "failed", "late"):
        school.answer(run, al, status=status)
    assert summary() == [("Al", "in progress", 1, 1, 1)]


def test_learners_with_one_name_keep_their_own_rows(school):
    link = school.link()
    school.play(school.join(link, "Sam"), ("a", 1), ("b", 1))
    school.play(school.join(link, "Sam"), ("a", 0), ("b", 0))
    assert [row.result.score for row in rows()] == [1, 0]


def test_in_a_shared_room_an_answer_counts_only_for_its_author(school):
    link = school.link(mode="together")
    al, bo, cy, _ = (school.join(link, name) for name in ("Al", "Bo", "Cy", "Dee"))
    run = school.play(al, (al, "a", 0), (bo, "a", 1), (bo, "b", 1), succeeded=True)
    school.answer(run, cy, status="late")
    assert summary() == [
        ("Al", "completed", 1, 1, 0),
        ("Bo", "completed", 2, 2, 1),
        ("Cy", "completed", 0, 0, None),
        ("Dee", "not started", 0, 0, None),
    ]
    assert "never answered" in note(rows()[3])
    assert not rows()[3].result.succeeded


def test_a_run_that_ended_before_someone_joined_is_not_theirs(school):
    link = school.link(mode="together")
    school.play(school.join(link, "Al"), visited=[])
    school.join(link, "Bo")
    assert [row.result.status for row in rows()] == ["completed", "not started"]


def test_the_first_completed_run_counts_across_every_link(school):
    al = school.join(school.link(), "Al")
    school.play(al, ("a", 1), status="cancelled")
    school.play(al, ("a", 0), ("b", 0.5))
    school.play(school.join(school.link(), al.user), ("a", 1), ("b", 1))
    school.play(al, status="playing")
    [row] = rows()
    assert (row.result.status, row.result.score) == ("completed", 0.25)
    assert (row.standing.runs, row.standing.counted, row.standing.best_score) == (3, 2, 1)


def test_with_no_completed_run_the_latest_counts(school):
    al = school.join(school.link(), "Al")
    school.play(al, ("a", 0), status="cancelled")
    school.play(al, ("a", 1), status="playing")
    [row] = rows()
    standing = row.standing
    assert (row.result.status, standing.runs, standing.counted, standing.best_score) == ("in progress", 2, 2, None)
