import json
from pathlib import Path

import pytest

from ic11.playground.service import building_service, editing_service

SAMPLES = Path(__file__).parents[2] / "samples"


class Refused(Exception):
    pass


class Page:
    """Asks as the web page does. An answer that is an error is raised as `Refused`."""

    Refused = Refused

    def __init__(self, folder):
        self.files, self.choices, self.reports = {}, {}, []
        self._folder, self._services = folder, {}
        for name, create in {"editing": editing_service, "building": building_service}.items():
            (folder / name).mkdir()
            self._services[name] = create(str(folder / name), lambda *report: self.reports.append(report))

    def open_samples(self, pattern):
        self.files = {path.name: path.read_text(encoding="utf-8") for path in SAMPLES.glob(pattern)}

    def send(self, service, method, **arguments):
        text = self._services[service].answer(json.dumps({"method": method, "arguments": arguments}))
        assert self._folder.name not in text
        answer = json.loads(text)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["result"]

    def ask(self, service, method, **arguments):
        return self.send(service, method, workspace={"files": self.files, "choices": self.choices}, **arguments)


@pytest.fixture
def page(tmp_path):
    return Page(tmp_path)
