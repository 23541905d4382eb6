"""Keeps a web process's copy of the settings fresh, since another process may have saved them."""

from collections.abc import Awaitable, Callable
from typing import Any

from people import configuration
from rooms.database import await_database

Application = Callable[..., Awaitable[None]]


def with_fresh_settings(pages: Application) -> Application:
    async def application(*request: Any) -> None:
        if configuration.is_due():
            await await_database(configuration.refresh)
        await pages(*request)

    return application
