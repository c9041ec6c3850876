"""The threads that work out answers. Requests wait for one on the event loop, where waiting costs next to nothing."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.types import ASGIApp, Receive, Scope, Send

T = TypeVar("T")


class Workers:
    """A few threads with a queue of their own, so that one kind of work never waits behind another."""

    def __init__(self, name: str, count: int) -> None:
        self._pool = ThreadPoolExecutor(count, name)

    async def run(self, work: Callable[[], T]) -> T:
        """If the caller is cancelled while the work is in the queue, the work is never done."""
        return await asyncio.wrap_future(self._pool.submit(work))

    def start(self, work: Callable[[], None]) -> None:
        """Has the work done even if the caller is cancelled, and does not wait for it."""
        self._pool.submit(work)


class WhileConnected:
    """Cancels a request's handling as soon as its client has gone. No handler here reads a request's body."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handling = asyncio.ensure_future(self._app(scope, receive, send))
        leaving = asyncio.ensure_future(_departure(receive))
        try:
            await asyncio.wait([handling, leaving], return_when=asyncio.FIRST_COMPLETED)
            if handling.done():
                handling.result()  # It raises what the handler did.
        finally:
            handling.cancel()
            leaving.cancel()


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
