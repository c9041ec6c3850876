"""Stand-ins for the names of Spark SQL. Programs import many that they never use, so only using one is an error."""

from typing import Any

from minispark.lacking import no_sql


class Absent:
    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *_: Any, **__: Any) -> Any:
        raise no_sql(self._name)

    def __getattr__(self, name: str) -> "Absent":
        return absent(name, f"{self._name}." if name[0] != "_" else "")


def absent(name: str, owner: str = "") -> Absent:
    if name.startswith("_"):
        raise AttributeError(name)
    return Absent(owner + name)
