"""Rows to and from lines of JSON that mean the same on SQLite and PostgreSQL.

Django's `dumpdata` rounds times to milliseconds, confuses JSON's null with SQL's and knows only today's models, and
`loaddata` saves one row at a time.
"""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.models.functions import Cast

from opencompletion.backups import BackupError, notice
from opencompletion.backups.archive import Table
from opencompletion.backups.progress import Progress

# JSON holds these as the database does. A JSONField travels as its text.
PLAIN = (models.IntegerField, models.FloatField, models.BooleanField, models.CharField, models.TextField)
ROWS_AT_ONCE = 200
PICTURES_AT_ONCE = 10
NULL_IN_JSON = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database at one moment, and no writer waits for it."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    # Our `atomic` would take SQLite's write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()


def dump(model: type[models.Model], member: IO[bytes], progress: Progress) -> Table:
    fields = _fields(model)
    chosen = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in fields.values()
    ]
    has_pictures = any(isinstance(field, models.BinaryField) for field in fields.values())
    rows = model._base_manager.order_by().values_list(*chosen)
    encode, count = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    for row in rows.iterator(PICTURES_AT_ONCE if has_pictures else ROWS_AT_ONCE):
        member.write(encode(row).encode() + b"\n")
        count += 1
        progress.advance()
    return Table(columns=list(fields), rows=count, last_id=_last_id(model))


def load(model: type[models.Model], table: Table, member: IO[bytes], progress: Progress) -> None:
    name, fields, quote = model._meta.db_table, _fields(model), connection.ops.quote_name
    if sorted(fields) != sorted(table.columns):
        raise BackupError(f"The backup is damaged: {name} has the wrong columns.")
    rows = _rows(member, [fields[column] for column in table.columns], progress)
    target = f"{quote(name)} ({', '.join(map(quote, table.columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(f"DELETE FROM {quote(name)}")  # A migration may have put rows there.
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            insert = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})"
            cursor.executemany(insert, rows)  # type: ignore[arg-type]
    if model._base_manager.count() != table.rows:
        raise BackupError(f"The backup is damaged: {name} should have {table.rows:,} rows.")
    if table.last_id:
        _set_last_id(model, table.last_id)


def _fields(model: type[models.Model]) -> dict[str, models.Field]:
    return {str(field.column): field for field in model._meta.local_fields}


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _rows(lines: Iterable[bytes], fields: list[models.Field], progress: Progress) -> Iterator[list[Any]]:
    readers = [(place, reader) for place, field in enumerate(fields) if (reader := _reader(field))]
    refuses_nulls = connection.features.prohibits_null_characters_in_text_exception
    for line in lines:
        row = json.loads(line)
        if refuses_nulls and rb"\u0000" in line:
            row = [_without_nulls(field, value) for field, value in zip(fields, row, strict=True)]
        for place, reader in readers:
            if row[place] is not None:
                row[place] = reader(row[place])
        yield row
        progress.advance()


def _reader(field: models.Field) -> Callable[[Any], Any] | None:
    while isinstance(field, models.ForeignKey):
        field = field.target_field
    if isinstance(field, (*PLAIN, models.JSONField)):
        return None
    if isinstance(field, models.BinaryField):
        return base64.b64decode
    prepare = partial(field.get_db_prep_save, connection=connections[DEFAULT_DB_ALIAS])
    return lambda value: prepare(field.to_python(value))


def _without_nulls(field: models.Field, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    mended = NULL_IN_JSON.sub("\\1\ufffd", value) if isinstance(field, models.JSONField) else value
    mended = mended.replace("\0", "\ufffd")
    if mended != value:
        notice(f"PostgreSQL cannot hold a null character, so one in {field} has become \ufffd.")
    return mended


def _last_id(model: type[models.Model]) -> int | None:
    if not (field := model._meta.auto_field):
        return None
    name = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [name, field.column])
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [name])
        given = cursor.fetchone()[0]
    return max(given or 0, model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0)


def _set_last_id(model: type[models.Model], last_id: int) -> None:
    name = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [name, model._meta.pk.column, last_id])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name, last_id])
