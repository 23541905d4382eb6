"""Multiplies a filled school in SQL, which takes minutes where filling a larger one takes most of an hour."""

from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Max

from mastery.models import Evidence
from people.models import SiteSettings
from rooms.models import Answer

APPS = ("people", "activities", "mastery", "rooms")


def _copied(field: Any, last: dict[Any, int], copy: int) -> str:
    """The SQL for a column's value in one copy: keys are shifted, and unique words get the copy's number."""
    column = connection.ops.quote_name(field.column)
    if field.model is Evidence and field.column == "answer_id":
        return f"{column} + {copy * last[Answer]}"
    target = field.target_field if field.is_relation else field
    if target.get_internal_type() == "UUIDField":
        # In place of the version digit, so that no copy can equal its original.
        return f"substr({column}, 1, 12) || 'f{copy:03x}' || substr({column}, 17)"
    if target.primary_key and target.model in last:
        return f"{column} + {copy * last[target.model]}"
    return f"{column} || '-{copy}'" if field.unique or field.column == "personal_code" else column


def multiply(times: int) -> None:
    """Each copy has its own people, classes, activities and courses. For SQLite only."""
    every = [model for app in APPS for model in apps.get_app_config(app).get_models(include_auto_created=True)]
    models = [model for model in every if model is not SiteSettings and model._base_manager.exists()]
    last = {
        model: model._base_manager.aggregate(last=Max("pk"))["last"]
        for model in models
        if model._meta.pk.get_internal_type().endswith("AutoField")
    }
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -1000000")
        for model in models:
            with transaction.atomic():
                _multiply_table(cursor, model, last, times)
    connection.close()  # Pages are timed with the usual cache.


def _multiply_table(cursor: Any, model: Any, last: dict[Any, int], times: int) -> None:
    table, fields = model._meta.db_table, model._meta.concrete_fields
    (end,) = cursor.execute(f"SELECT max(rowid) FROM {table}").fetchone()
    listing = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL AND tbl_name = %s"
    indexes = cursor.execute(listing, [table]).fetchall()
    for name, _sql in indexes:  # Building an index is quicker than keeping it up.
        cursor.execute(f'DROP INDEX "{name}"')
    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    for copy in range(1, times):
        values = ", ".join(_copied(field, last, copy) for field in fields)
        cursor.execute(f"INSERT INTO {table} ({columns}) SELECT {values} FROM {table} WHERE rowid <= {end}")
    for _name, sql in indexes:
        cursor.execute(sql)
