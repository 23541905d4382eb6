from django.db import migrations
from django.db.models import Count, DateField, Q, Sum
from django.db.models.functions import TruncMonth


def add_up(apps, schema_editor):
    calls, totals = (apps.get_model("activities", name) for name in ("ModelCall", "MonthlyUsage"))
    rows = calls.objects.values("purpose", "model", month=TruncMonth("created", output_field=DateField())).annotate(
        calls=Count("pk"),
        failed=Count("pk", filter=Q(ok=False)),
        uncounted=Count("pk", filter=Q(ok=True, input_tokens=None) & ~Q(purpose="draw")),
        read=Sum("input_tokens", default=0),
        written=Sum("output_tokens", default=0),
    )
    totals.objects.bulk_create(
        totals(class_id=0, input_tokens=row.pop("read"), output_tokens=row.pop("written"), **row) for row in rows
    )


def forget(apps, schema_editor):
    apps.get_model("activities", "MonthlyUsage").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("activities", "0003_monthly_usage")]
    operations = [migrations.RunPython(add_up, forget)]
