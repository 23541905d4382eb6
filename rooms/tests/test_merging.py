from people.merging import merge
from people.models import User
from rooms import assigning
from rooms.models import Allowance, Answer, Flag, Message
from rooms.tests.conftest import Student


def test_every_row_follows_the_guest(model, assignment, first, teacher):
    student = User.objects.create(username="sam")
    answer = first.play("lava #incorrect")
    assignment.students.add(first.user)
    Allowance.objects.create(assignment=assignment, student=first.user, excused=True)
    flag = Flag.objects.create(message=answer.message, concern="other", reporter=first.user)
    merge(first.user, student, teacher)
    assert (student.answers.get(), student.said.get().answer) == (answer, answer)
    assert student.chosen_for.get() == student.allowances.get().assignment == assignment
    assert Flag.objects.get(pk=flag.pk).reporter == student
    assert assigning.room_of(assignment, student) == first.room
    assert not User.objects.filter(is_guest=True).exists()


def test_both_answered_one_question_in_a_shared_room(model, first, second, teacher):
    graded, late = first.send("magma #correct"), second.send("rock #correct")
    first.work()
    first.user.memberships.update(muted=True)
    before = Message.objects.count()
    merge(first.user, second.user, teacher)
    assert dict(second.user.answers.values_list("pk", "status")) == {graded.pk: "done", late.pk: "failed"}
    assert second.user.memberships.get().muted
    assert Message.objects.count() == before


def test_both_played_at_their_own_pace(model, assignment, teacher):
    own = assigning.assign(assignment.activity, teacher, "own")
    student, guest = Student(own, "Sam"), Student(own, "Sammy")
    student.play("lava #incorrect")
    guest.play("rock #incorrect")
    merge(guest.user, student.user, teacher)
    room = own.rooms.get()
    assert room.memberships.get().user == student.user
    assert list(room.runs.order_by("pk").values_list("status", flat=True)) == ["cancelled", "playing"]
    assert sorted(room.messages.values_list("seq", flat=True)) == list(range(1, room.last_seq + 1))
    assert student.play("magma #correct").status == Answer.Status.DONE
    assert student.user.answers.count() == 3
