from activities.llm import costs
from activities.models import MonthlyUsage
from opencompletion.site.usage_figures import by_class


def test_drafting_has_a_row_of_its_own(db):
    month = costs.this_month().replace(year=2001)
    for purpose, calls in (("draft", 3), ("classify", 2), ("chat", 5)):
        MonthlyUsage.objects.create(month=month, purpose=purpose, model="small", class_id=0, calls=calls)
    assert {str(row.name): row.calls for row in by_class(month)} == {"Drafting courses": 3, "No class": 7}
