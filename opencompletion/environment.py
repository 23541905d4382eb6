"""Reads settings from the environment, and names any that makes no sense."""

import builtins
import math
from collections.abc import Callable
from typing import Any, TypeVar

import environ
from django.core.exceptions import ImproperlyConfigured

Number = TypeVar("Number", int, float)


class Environment(environ.Env):
    """A blank number means its default. django-environ would read “2 minutes” as 2, and “1e3” as 13."""

    def int(self, var: str, default: Any = None, least: builtins.int = 0) -> builtins.int:
        return self._number(var, default, least, int, "a whole number")

    def float(self, var: str, default: Any = None, least: builtins.float = 0) -> builtins.float:
        return self._number(var, default, least, float, "a number")

    def _number(self, var: str, default: Number, least: Number, parse: Callable[[str], Number], kind: str) -> Number:
        if not (text := self.ENVIRON.get(var, "").strip()):
            return default
        try:
            if least <= (number := parse(text)) < math.inf:
                return number
        except ValueError:
            pass
        raise ImproperlyConfigured(f"{var} must be {kind}, {least} or more, not “{text}”.")
