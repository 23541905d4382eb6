from datetime import timedelta
from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from activities.llm import costs, drawing, endpoints, gateway, usage
from activities.llm.quirks import Request
from activities.models import MonthlyUsage
from activities.publishing import publish
from bench.mock_model import MockModel
from people import configuration
from people.models import Enrolment, SchoolClass, SiteSettings, User
from rooms import assigning
from rooms.chat import job
from rooms.models import Assignment, Message
from rooms.tests.conftest import VOLCANOES, Student
from rooms.tests.test_chat import _no_other_threads, say  # noqa: F401

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def log(monkeypatch):
    """This test writes the log itself, and leaves no prices behind."""
    waiting = usage.deque()
    monkeypatch.setattr(usage, "_unwritten", waiting)
    monkeypatch.setattr(usage, "record", waiting.append)
    monkeypatch.setattr(usage, "flush", lambda: None)  # for the writing thread
    monkeypatch.setattr(configuration, "_copy", SiteSettings(pk=1))
    return waiting


def spend(*calls, flush=usage.flush):
    usage._unwritten.extend(calls)
    flush()


def call(purpose="chat", model="big", **more):
    return usage.Usage(purpose, model, **{"input_tokens": 1_000_000, "output_tokens": 500_000, "ok": True} | more)


@pytest.fixture
def page(client):
    client.force_login(User.objects.create(username="head", is_superuser=True, is_staff=True))
    return client


def save(page, prices, **more):
    names = page.get("/admin/usage/").context["form"].names
    typed = {names[model][part]: price for (model, part), price in prices.items()}
    return page.post("/admin/usage/", {"currency": "EUR"} | typed | more)


def test_costs_are_added_up_by_purpose_class_and_month(page, settings):
    settings.BUILTIN_MODEL = "small"
    ours = SchoolClass.objects.create(name="Year 7")
    with usage.charged_to(ours.pk):
        spend(call("classify"), call("warm"))
        spend(call("classify"))
    last_month = timezone.now().replace(day=15) - timedelta(days=30)
    picture = call("draw", "painter", input_tokens=None, output_tokens=None)
    spend(call(class_id=ours.pk + 1), call(created=last_month), call(model="small"), picture)
    assert sorted(page.get("/admin/usage/").context["unpriced"]) == ["big", "painter"]
    save(page, {("big", "input"): "1", ("big", "output"): "2", ("painter", "picture"): "0.04"})
    shown = page.get("/admin/usage/").context
    purposes, classes, _models = ({str(one.name): float(one.cost) for one in table[2]} for table in shown["tables"])
    assert purposes == {"Grading": 6, "Chat": 2, "Pictures": 0.04}
    assert classes == {"Year 7": 6, "Deleted classes": 2, "No class": 0.04}
    assert [month.cost for month in shown["months"][-3:]] == [0, 2, Decimal("8.04")]
    assert (shown["unpriced"], shown["total"].uncounted) == ([], 0)
    assert page.get(f"/admin/usage/?month={last_month:%Y-%m}").context["total"].calls == 1


def test_bad_input_saves_nothing(page):
    spend(call())
    for price, cap in (("-1", "5"), ("NaN", "5"), ("1", "-5"), ("1e99", "")):
        assert b"Nothing was saved" in save(page, {("big", "input"): price}, monthly_cap=cap).content
    assert not SiteSettings.objects.exists()
    assert {page.get(f"/admin/usage/?month={month}").status_code for month in ("x", "2026-13", "0001-01")} == {404}


def test_an_older_log_is_added_up_in_the_same_way():
    spend(call(), call(ok=False), call(input_tokens=None), call(created=timezone.now() - timedelta(days=40)))
    totals = MonthlyUsage.objects.order_by("month").values_list("month", *costs.COUNTS)
    written = list(totals)
    MonthlyUsage.objects.all().delete()
    import_module("activities.migrations.0004_add_up_usage").add_up(apps, None)
    assert list(totals.all()) == written


def test_the_cap_stops_chat_but_not_an_answer_and_calls_count_towards_the_class(teacher, settings, log):
    ours = SchoolClass.objects.create(name="Year 7")
    assignment = assigning.assign(publish(VOLCANOES.read_text(), owner=teacher).activity, teacher, "together")
    student = Student(assignment, "Student")
    Enrolment.objects.create(school_class=ours, student=student.user)
    Assignment.objects.update(model_chat=True, school_class=ours)

    def chat():
        reply = say(student.seat, "Hello", "MODEL_1").reply
        job.fill(reply.pk)
        return Message.objects.get(pk=reply.pk).outcome

    with MockModel() as model:
        settings.MODELS, settings.IMAGE_MODELS = model.settings, {"MODEL_1": "painter"}
        endpoint = endpoints.resolve("MODEL_1")
        prices = {endpoint.model: {"input": "1"}, "painter": {"picture": "1"}}
        configuration.adopt(SiteSettings(model_prices=prices, monthly_cap=Decimal(1)))
        spend(call(model=endpoint.model, created=timezone.now() - timedelta(days=40)))
        assert chat() == ""
        assert (log[-1].purpose, log[-1].class_id) == ("chat", ours.pk)
        spend(call(model=endpoint.model))
        assert chat() == Message.Outcome.CAPPED
        for purpose in ("draft", "tutor", "plan"):
            with pytest.raises(gateway.CapReached):
                gateway.complete(endpoint, Request(purpose, [], 1))
        with pytest.raises(gateway.CapReached):
            drawing.draw(endpoint, "A volcano")
        assert not costs.stopped_by_cap("chat", "a model with no price")
        assert student.play("magma #correct").bucket == "correct"
        student.work()
    assert {(each.purpose, each.class_id) for each in log} == {("classify", ours.pk), ("feedback", ours.pk)}
