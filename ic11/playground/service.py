"""The one door between the page and ic11: a request in JSON goes in, and its answer in JSON comes out.

The page has a service in each of two workers, so that completion never waits for a compile. Each imports only its part.
"""

import json
from collections.abc import Callable
from pathlib import Path

from ic11.diagnostics import CompileError, InternalError
from ic11.ir.passes import blaming
from ic11.language.answers import Refusal
from ic11.playground.json_forms import Json, Report
from ic11.playground.workspace import Workspace
from ic11_emulator.errors import SetupError


class Service:
    def __init__(self, folder: str, *answerers: object) -> None:
        """The folder is empty, and is the service's own. The public methods of the answerers are the requests."""
        self._folder = Path(folder).resolve()
        self._methods: dict[str, Callable[..., object]] = {
            name: getattr(each, name) for each in answerers for name in vars(type(each)) if not name.startswith("_")
        }

    def answer(self, request: str) -> str:
        """`{"method": ..., "arguments": {...}}` gives `{"result": ...}`, or `{"error": ...}` with a reason to show."""
        try:
            with blaming("the playground"):
                return json.dumps(self._answer(**json.loads(request)), allow_nan=False)
        except InternalError as error:
            return json.dumps({"error": f"{error}; this is a bug in ic11"})

    def _answer(self, method: str, arguments: Json) -> Json:
        try:
            if "workspace" in arguments:
                arguments["workspace"] = Workspace(self._folder, **arguments["workspace"])
                arguments["workspace"].write()
            return {"result": self._methods[method](**arguments)}
        except CompileError as error:
            return {"error": self._plain(Refusal.of(error))}
        except (Refusal, SetupError) as error:
            return {"error": self._plain(error)}

    def _plain(self, error: Exception) -> str:
        return Workspace(self._folder, {}, {}).plain(str(error))


def editing_service(folder: str, report: Report) -> Service:
    from ic11.playground.editing import Editing

    return Service(folder, Editing())


def building_service(folder: str, report: Report) -> Service:
    from ic11.playground.products import Products
    from ic11.playground.running import Running
    from ic11.playground.verdicts import Verdicts

    return Service(folder, Products(report), Running(), Verdicts(report))
