"""The tables as some set of migrations left them, which may be older than the code's models."""

from collections.abc import Iterable
from typing import Any

from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from opencompletion.backups import BackupError

Migration = tuple[str, str]
MADE_BY_MIGRATING = ("django_content_type", "auth_permission")


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def tables_at(migrations: Iterable[Migration], whose: str) -> dict[str, type[Model]]:
    loader = MigrationLoader(None)
    if unknown := sorted(set(migrations) - set(loader.graph.nodes)):
        raise BackupError(
            f"{whose} comes from a newer release, with the migration {'.'.join(unknown[0])}. Use that release."
        )
    models = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def stored_tables() -> dict[str, type[Model]]:
    return tables_at(applied(), "The database")


def holds_rows() -> bool:
    return any(model._base_manager.exists() for name, model in stored_tables().items() if name not in MADE_BY_MIGRATING)


def rebuild(migrations: list[Migration]) -> None:
    """Drop the site's tables, and make them as these migrations do."""
    MigrationRecorder(connection).ensure_schema()
    with connection.schema_editor() as editor:
        for name in stored_tables():
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
    MigrationRecorder(connection).flush()
    executor = MigrationExecutor(connection, _settle)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, False) for step, _ in everything if (step.app_label, step.name) in migrations]
    executor.migrate(migrations, plan)


def bring_up_to_date() -> None:
    call_command(_Migrate(), verbosity=0, skip_checks=True)


def _settle(action: str, *details: Any) -> None:
    # A restore is one transaction, and PostgreSQL alters no table that has checks waiting for the commit.
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


class _Migrate(migrate.Command):
    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        _settle(action)
