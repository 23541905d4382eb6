"""Whether the parts that every answer needs are working. Each check gives a fault with its fix, or None."""

import sys

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from redis import Redis, RedisError

START = "Start the site with `make run` or `opencompletion serve`."
GET_A_MODEL = 'Install the built-in one with `make venv` or `pip install ".[model]"`, or set MODEL_ENDPOINT_1.'
GET_REDIS = "Install it with `{}`.".format(
    "brew install redis" if sys.platform == "darwin" else "sudo apt-get install redis-server"
)


def database_fault() -> str | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError as error:
        return describe_database_error(error)
    return None


def describe_database_error(error: Exception) -> str:
    cause = str(error).partition("\n")[0]
    if connection.vendor == "sqlite":
        return f"{cause}. Check that the disk has room and {connection.settings_dict['NAME']} is a sound SQLite file."
    return f"{cause}. Check DATABASE_URL, and that the server is running."


def redis_fault() -> str | None:
    try:
        with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2) as redis:
            redis.ping()
    except (RedisError, ValueError) as error:
        if settings.PRIVATE_REDIS:
            return f"not running. {START}"
        return f"{str(error).rstrip('.')}. Check REDIS_URL, and that the server is running."
    return None


def count_workers() -> int:
    # Imported late, so that `serve` starts without the workers' libraries.
    from rooms.workers import alive

    try:
        return alive()
    except RedisError:
        return 0


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Anyone may ask, so it says which part is down but not why."""
    parts = {"database": not database_fault(), "redis": not redis_fault()}
    parts["workers"] = parts["redis"] and count_workers() > 0
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
