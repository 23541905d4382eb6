"""For the few queries that every turn makes. Django takes several times longer to write their SQL than to run it.

This leans on the insides of Django's compiler, so its tests compare it with plain querysets.
"""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cache
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet, Value

Row = TypeVar("Row")
ROWS_AT_ONCE = 40  # Some builds of SQLite take only 999 values in a statement.


class _Blank(Value):
    """Leaves its place among the parameters to be filled in by each call."""

    def __init__(self, example: object, place: int) -> None:
        super().__init__(example)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Prepared(Generic[Row]):
    """Decorates a function that builds a queryset, which it then calls once. Calling the result gives the rows.

    The function may only put its arguments into lookups: it is given stand-ins for them, except for None.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self.build = build
        self.written: dict[tuple[type, ...], tuple[Any, Any, str, tuple[Any, ...]]] = {}

    def __call__(self, *values: object) -> list[Row]:
        connection, kinds = connections[DEFAULT_DB_ALIAS], tuple(map(type, values))
        if kinds not in self.written:
            rows: Any = self.build(*(None if each is None else _Blank(each, at) for at, each in enumerate(values)))
            compiler = rows.query.get_compiler(connection=connection)
            sql, blanks = compiler.as_sql()
            converters = compiler.get_converters([column[0] for column in compiler.select])
            compiler.get_converters = lambda columns: converters
            self.written[kinds] = rows._iterable_class, compiler, sql, blanks
        read, compiler, sql, blanks = self.written[kinds]
        filled = [
            each.output_field.get_db_prep_value(values[each.place], connection) if isinstance(each, _Blank) else each
            for each in blanks
        ]
        compiler = copy(compiler)
        compiler.connection, compiler.as_sql = connection, lambda: (sql, filled)
        query = SimpleNamespace(get_compiler=lambda *args, **kwargs: compiler)
        return list(read(SimpleNamespace(db=DEFAULT_DB_ALIAS, query=query, _known_related_objects={})))

    def first(self, *values: object) -> Row | None:
        return next(iter(self(*values)), None)


def insert(*rows: Model) -> None:
    """New rows of one model, whose fields all hold plain values. No signal is sent."""
    connection = connections[DEFAULT_DB_ALIAS]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        batch = rows[start : start + ROWS_AT_ONCE]
        sql, fields = _inserting(type(batch[0]), len(batch))
        for row in batch:
            row._prepare_related_fields_for_save("insert")  # type: ignore[attr-defined]
        values = [field.get_db_prep_save(field.pre_save(row, True), connection) for row in batch for field in fields]
        with connection.cursor() as cursor:
            cursor.execute(sql, values)
            for row, (pk,) in zip(batch, cursor.fetchall(), strict=True):
                row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


@cache
def _inserting(model: type[Model], count: int) -> tuple[str, list[Any]]:
    quoted = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields: list[Any] = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(quoted(field.column) for field in fields)
    blanks = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * count)
    return f"INSERT INTO {quoted(model._meta.db_table)} ({columns}) VALUES {blanks} RETURNING id", fields


def update_if(row: Model, changes: Mapping[str, object], **still: object) -> bool:
    """Change the row, here and in the database, unless the stored one no longer has the values in `still`."""
    connection, options = connections[DEFAULT_DB_ALIAS], row._meta
    quoted, columns, values = connection.ops.quote_name, [], []
    for name, value in (*changes.items(), ("id", row.pk), *still.items()):
        field: Any = options.get_field(name)
        columns.append(f"{quoted(field.column)} = %s")
        values.append(field.get_db_prep_save(value, connection))
    setting, where = ", ".join(columns[: len(changes)]), " AND ".join(columns[len(changes) :])
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {quoted(options.db_table)} SET {setting} WHERE {where}", values)
        if not cursor.rowcount:
            return False
    for name, value in changes.items():
        setattr(row, name, value)
    return True
