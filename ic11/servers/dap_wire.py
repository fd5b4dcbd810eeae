"""The Debug Adapter Protocol's messages, on a pair of byte streams."""

import json
import queue
import threading
from collections.abc import Iterator
from typing import Any, BinaryIO

Json = dict[str, Any]
LONGEST_MESSAGE = 10_000_000
"""In bytes."""


class WireError(Exception):
    """What arrived is no message, so there is no telling where the next begins."""


class Wire:
    """A thread reads the requests, so that one can arrive while the program runs."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._outgoing, self._sent = outgoing, 0
        self._requests: queue.SimpleQueue[Json | WireError | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(incoming,), daemon=True).start()

    @property
    def has_request(self) -> bool:
        return not self._requests.empty()

    def receive(self) -> Json | None:
        """Waits for one. None once the editor has closed the stream."""
        request = self._requests.get()
        if isinstance(request, WireError):
            raise request
        return request

    def answer(self, request: Json, body: Json | None) -> None:
        self._respond(request, success=True, body=body or {})

    def refuse(self, request: Json, message: str, *, is_shown: bool) -> None:
        """The message is a variable, because the editor would read its braces as the format's."""
        error = {"id": 1, "format": "{reason}", "variables": {"reason": message}, "showUser": is_shown}
        self._respond(request, success=False, message=message, body={"error": error})

    def announce(self, event: str, **body: object) -> None:
        self._send(type="event", event=event, body=body)

    def _respond(self, request: Json, **fields: object) -> None:
        self._send(type="response", request_seq=request.get("seq"), command=request.get("command"), **fields)

    def _send(self, **fields: object) -> None:
        self._sent += 1
        content = json.dumps({"seq": self._sent, **fields}).encode()
        self._outgoing.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))
        self._outgoing.flush()

    def _listen(self, incoming: BinaryIO) -> None:
        try:
            for request in _read_messages(incoming):
                self._requests.put(request)
        except (ValueError, OSError, RecursionError) as error:
            self._requests.put(WireError(f"the editor sent no message of the Debug Adapter Protocol: {error}"))
        self._requests.put(None)


def _read_messages(incoming: BinaryIO) -> Iterator[Json]:
    length = -1
    while line := incoming.readline(LONGEST_MESSAGE):
        name, _, value = line.strip().partition(b":")
        if name.lower() == b"content-length":
            length = int(value)
        elif not name:
            if not 0 <= length <= LONGEST_MESSAGE:
                raise ValueError(f"it needs a Content-Length of at most {LONGEST_MESSAGE:,}")
            message, length = json.loads(incoming.read(length)), -1
            if not isinstance(message, dict):
                raise ValueError("it is no JSON object")
            yield message
