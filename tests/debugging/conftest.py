from pathlib import Path

import pytest

from debugging.motions import finish
from ic11 import Options
from ic11.cli.programs import ProgramLoader
from ic11.debugging.breakpoints import Breakpoint
from ic11.debugging.builds import debug_script
from ic11.debugging.session import Session
from ic11_emulator.scenarios.scenario import lone_chip, read_scenario


class Debugger:
    """A session, driven by the texts of source lines."""

    def __init__(self, path, optimize, others=()):
        loader = ProgramLoader(Options(), optimize, build=None if optimize else debug_script)
        is_scenario = path.suffix == ".toml"
        scenario = (
            read_scenario(path, loader) if is_scenario else lone_chip(loader.load([path, *others], Options()), path)
        )
        self.printed, self.path = [], path
        self.session = Session(scenario, on_print=self.printed.append)
        self.stop = None

    def go(self, motion, *arguments):
        """The source line at which it stops."""
        if motion.startswith("step"):
            arguments = arguments or [self.stop.thread]
        self.stop = finish(getattr(self.session, motion)(*arguments))
        return self.frame.origin and self.frame.origin.text

    def break_at(self, text, condition="", file=None):
        path = Path(file or self.path)
        (line,) = (n for n, each in enumerate(path.read_text(encoding="utf-8").split("\n"), 1) if text in each)
        return self.session.set_breakpoints(str(path), [Breakpoint(line, condition)])[0]

    def run_to(self, text, condition="", file=None):
        assert isinstance(self.break_at(text, condition, file), int)
        assert text in self.go("resume") and self.stop.reason == "breakpoint"
        self.session.set_breakpoints(str(file or self.path), [])
        return self

    def watch(self, text, condition=""):
        self.session.watchpoints = [self.session.watchpoint(text, self.stop and self.frame, condition)]

    @property
    def frames(self):
        return self.session.frames(self.stop.thread)

    @property
    def frame(self):
        return self.frames[0]

    def __getitem__(self, text):
        return self.session.evaluate(text, self.frame).value

    def __setitem__(self, text, value):
        self.session.assign(text, value, self.frame)

    def item(self, *path):
        items = self.session.scopes(self.frame)
        for name in path:
            found = next(each for each in items if each.name == name)
            items = found.children and found.children()
        return found

    def tree(self, *path):
        return {each.name: each.value for each in self.item(*path).children()}


@pytest.fixture
def debug(tmp_path, monkeypatch):
    """Writes files, and debugs the first, which is a scenario or goes with the others. A bare text is `a.c`."""
    monkeypatch.chdir(tmp_path)

    def start(files, optimize=False):
        files = {"a.c": files} if isinstance(files, str) else files
        if isinstance(files, Path):
            return Debugger(files, optimize)
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        return Debugger(Path(next(iter(files))), optimize, [*files][1:])

    return start
