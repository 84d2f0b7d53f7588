"""Every row as a line of JSON, which SQLite and PostgreSQL both write and both read.

`dumpdata` would not do: it reads no single moment, rounds times, and fits only today's models.
"""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import groupby, islice
from typing import IO, Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils.duration import duration_string

from shotcaller.errors import InputError

ROWS_AT_ONCE = 100
"""Few, since one row may hold a plan of megabytes."""
Migrations = Sequence[tuple[str, str]]


def applied_migrations() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def models_at(migrations: Migrations) -> dict[str, type[Model]]:
    """By table, the models as they were when the database had exactly these migrations."""
    loader = MigrationLoader(connection)
    if unknown := sorted(set(migrations) - set(loader.graph.nodes)):
        raise InputError(
            f"the data is from a later Shotcaller (it has {'.'.join(unknown[0])}); upgrade this one"
        )
    models = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


@contextmanager
def one_moment() -> Iterator[None]:
    """Reads see one state of the database, and keep no writer waiting."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            # `atomic` would take the write lock, as the settings ask of it.
            cursor.execute("BEGIN DEFERRED")
        else:
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(migrations: Migrations, file: IO[str]) -> int:
    count = 0
    for table, model in models_at(migrations).items():
        names = [field.attname for field in model._meta.local_concrete_fields]
        for row in model._base_manager.order_by("pk").values(*names).iterator(ROWS_AT_ONCE):
            print(json.dumps([table, row], default=_text), file=file)
            count += 1
    return count


def drop_tables() -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    tables = [*models_at(applied_migrations()), MigrationRecorder.Migration._meta.db_table]
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as sql:
        for table in tables:
            sql.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


def load(migrations: Migrations, file: IO[str]) -> None:
    """Make the tables as they were, and fill them with all of the rows or none."""
    executor = MigrationExecutor(connection)
    steps = dict.fromkeys(
        step for last in migrations for step in executor.loader.graph.forwards_plan(last)
    )
    executor.migrate(
        list(migrations), [(executor.loader.graph.nodes[step], False) for step in steps]
    )
    models, quote = models_at(migrations), connection.ops.quote_name
    with transaction.atomic(), connection.cursor() as cursor:
        for table in models:
            # A migration may have put in rows that the backup holds too.
            cursor.execute(f"DELETE FROM {quote(table)}")
        for table, lines in groupby(map(json.loads, file), key=lambda line: line[0]):
            fields = models[table]._meta.local_concrete_fields
            columns = ", ".join(quote(str(field.column)) for field in fields)
            blanks = ", ".join(["%s"] * len(fields))
            rows = ([_stored(field, row[field.attname]) for field in fields] for _, row in lines)
            insert = f"INSERT INTO {quote(table)} ({columns}) VALUES ({blanks})"
            while batch := list(islice(rows, ROWS_AT_ONCE)):
                cursor.executemany(insert, batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return duration_string(value) if isinstance(value, timedelta) else str(value)


def _stored(field: Any, value: object) -> Any:
    return field.get_db_prep_save(None if value is None else field.to_python(value), connection)
