import pytest

from activities.importers import NotImportable, convert
from activities.tests.importing import Quiz
from people.tests.test_tables import saved, workbook


def test_typed_answers_with_hints_feedback_and_sections():
    quiz = Quiz(
        "q.csv",
        "Topic;QUESTION;Answer;Hint;Explanation;Tolerance\n"
        "Rivers;Through Vienna?;Danube|Donau;It is blue.;It ends in the Black Sea.\n"
        "Sums;Pi?;3.14;;;0,01\n;Is 2 even?;TRUE\n",
    )
    assert ([section.title for section in quiz.activity.sections], quiz.left_out) == (["Rivers", "Sums"], [])
    assert quiz.scores("donau", "the big river") == [1, None]
    assert "It is blue." in quiz.answer("incorrect").shown
    assert quiz.say("Danube") == ["Correct.", "It ends in the Black Sea.", "Pi?"]
    assert quiz.scores("3.15", "3.2") == [1, 0]
    quiz.finish("3.14", "True")


@pytest.mark.parametrize("key", ["B", "b)", "2", "Option 2", "lima", "B. Lima"])
@pytest.mark.parametrize(
    "header",
    ["Question,A,B,C,Answer", "question_text,option_a,option_b,option_c,correct", "Prompt,Choice1,Choice2,Choice3,Key"],
)
def test_the_right_option_is_given_by_letter_number_or_text(header, key):
    assert Quiz("q.csv", f"{header}\nPeru?,Quito,Lima,Cusco,{key}").scores("Quito", "Lima", "Cusco") == [0, 1, 0]


@pytest.mark.parametrize(
    ("sheet", "answer"),
    [
        ('Question,A,B,C,Correct\nEven?,2,3,4,"A, C"', "2\n4"),
        ("Question,A,B,C,Correct\n1+1?,2,3,4,2", "2"),
        ("Question,Options,Answer\nPeru?,Quito|Lima,Lima", "Lima"),
        ("Question,Correct Answer,Incorrect Answer 1\nPeru?,Lima,Quito", "Lima"),
        ("Answer,Option B,Option A,Question\nB,Lima,Quito,Peru?", "Lima"),
        ("Q,A\nPeru?,Lima", "Lima"),
        ("Peru?,Lima", "Lima"),
    ],
)
def test_other_layouts(sheet, answer):
    Quiz("q.csv", sheet).finish(answer)


def test_a_key_with_two_meanings_follows_the_other_rows_or_is_listed():
    sheet = "Question,Option 1,Option 2,Correct\nWhich?,2,1,1\n"
    Quiz("q.csv", sheet + "Peru?,Quito,Lima,2").finish("2", "Lima")
    Quiz("q.csv", sheet + "Peru?,Quito,Lima,Lima").finish("1", "Lima")
    with pytest.raises(NotImportable, match=r"Row 2: .* text or its place"):
        convert("q.csv", sheet.encode())


def test_a_kahoot_sheet():
    options = [f"Answer {n} - max 75 characters" for n in range(1, 5)]
    header = [None, "Question - max 120 characters", *options, "Time limit (sec)", "Correct answer(s) - choose one"]
    rows = [[None, "Quiz template"], [], header, [1, "1+1?", 4, 3, 2, 1, 20, 3], [2, "Even?", 2, 3, 4, None, 20, "1,3"]]
    quiz = Quiz("k.xlsx", saved(workbook(Sheet=[*rows, [3]])))
    assert [note.partition(":")[0] for note in quiz.left_out] == ["Row 1", "Row 3"]
    assert "Time limit" in quiz.left_out[1]
    quiz.finish("2", "4")


def test_sheets_become_sections_and_what_is_not_used_is_listed():
    header = ["Question", "Answer"]
    book = workbook(One=[header, ["a?", 7], ["b?"], [None, "c"]], Two=[header, ["d?", "e", "stray"]], Notes=[["Hello"]])
    quiz = Quiz("q.xlsx", saved(book))
    assert [section.title for section in quiz.activity.sections] == ["One", "Two"]
    places = ["Sheet “One”, row 3", "Sheet “One”, row 4", "Sheet “Two”, row 2", "Sheet “Notes”"]
    assert [note.partition(":")[0] for note in quiz.left_out] == places
    quiz.finish("7", "e")


def test_a_sheet_saved_as_unicode_text():
    Quiz("q.txt", "Question\tAnswer\r\nCafé?\tYes\r\n".encode("utf-16")).finish("yes")


@pytest.mark.parametrize(
    ("name", "data", "cause"), [("a.csv", b"x,y\n1,2", "headings"), ("a.xls", b"\xd0\xcf\x11\xe0", "old")]
)
def test_a_refusal_names_the_cause(name, data, cause):
    with pytest.raises(NotImportable, match=cause):
        convert(name, data)


def test_a_section_is_one_however_its_name_is_typed():
    quiz = Quiz("q.csv", "Section,Question,Answer\nCafé,a?,x\nCAFE\u0301.,b?,y")
    assert [(section.title, len(section.steps)) for section in quiz.activity.sections] == [("Café", 2)]
