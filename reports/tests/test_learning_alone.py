from reports.selection import Selection
from rooms.alone import goals
from rooms.tests.goalwork import write


def test_a_command_reports_nothing_that_is_learnt_alone(teacher):
    goal = goals.open_course(write(goals.name(teacher, "Sharing pizza"), ["halves"]))
    assert goal.offering.assignments.exists()
    assert not Selection(None).offerings.exists() and not Selection(None).assignments.exists()
