import pytest

from activities.llm.builtin import scheduler as module
from activities.llm.builtin.scheduler import Job, Scheduler
from activities.llm.fairness import BACKGROUND


@pytest.fixture
def bench(monkeypatch):
    """A scheduler on a clock in which each step takes one second, and the order in which the steps ran."""

    class Bench:
        scheduler = Scheduler()
        order = ""

        def submit(self, purpose, mark, count, **place):
            def steps():
                for _ in range(count):
                    self.order += mark
                    yield mark

            self.scheduler.submit(job := Job(purpose, steps(), **place))
            return job

        def finish(self):
            while self.scheduler.decisions or self.scheduler.warms or self.scheduler.texts:
                self.scheduler.step()
            return self.order

    bench = Bench()
    monkeypatch.setattr(module, "monotonic", lambda: len(bench.order))
    return bench


def test_a_decision_interrupts_text_which_then_carries_on(bench):
    bench.submit("feedback", "f", 3)
    bench.scheduler.step()
    bench.submit("warm", "w", 1)
    bench.submit("classify", "c", 2)
    bench.submit("classify", "d", 1)
    assert bench.finish() == "fccdfwf"


def test_warming_and_text_share_the_time(bench):
    bench.submit("warm", "w", 4)
    bench.submit("feedback", "f", 7)
    assert bench.finish() == "fwfffwfffww"


def test_time_spent_alone_is_not_paid_back(bench):
    bench.submit("warm", "w", 20)
    for _ in range(18):
        bench.scheduler.step()
    bench.submit("translate", "t", 5)
    assert bench.finish()[18:] == "twtttwt"


def test_a_cancelled_job_takes_no_more_steps(bench):
    job = bench.submit("feedback", "a", 5)
    bench.submit("feedback", "b", 2)
    bench.scheduler.step()
    job.cancelled = True
    assert bench.finish() == "abb"


def test_a_failure_goes_to_its_own_job_only(bench):
    bench.scheduler.submit(broken := Job("classify", (1 / n for n in [0])))
    bench.submit("classify", "c", 1)
    assert bench.finish() == "c"
    assert isinstance(broken.results.get_nowait(), ZeroDivisionError)


def test_drafting_stops_for_a_tutor_and_for_grading(bench):
    bench.submit("draft", "d", 3, rank=BACKGROUND)
    bench.submit("classify", "k", 1, rank=BACKGROUND)
    bench.scheduler.step()
    bench.submit("tutor", "t", 2, lane="a")
    bench.submit("classify", "c", 2, lane="a")
    assert bench.finish() == "dccttddk"


def test_a_flood_of_answers_holds_up_neither_the_marks_nor_the_feedback_of_another_class(bench):
    for _ in range(50):
        bench.submit("classify", "B", 1, lane="big", job="theirs")
    bench.submit("feedback", "F", 3, lane="big")
    bench.submit("classify", "s", 1, lane="small", job="ours")
    bench.submit("feedback", "f", 3, lane="small")
    assert bench.scheduler.lines()["decisions"].index("ours") == 1
    order = bench.finish()
    assert order.index("s") == 1 and order.rindex("f") < 10 and order.endswith("BFFF")
