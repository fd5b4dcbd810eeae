"""Runs in Pyodide during the build, and gives the page what it must know of ic11 before Python has started."""

import json
import re
import tomllib
from pathlib import Path

from ic11.diagnostics.quotas import FILE_BYTES
from ic11.playground.workspace import FILE_NAME
from ic11_emulator.game.limits import MAX_BYTES, MAX_LINES
from ic11_emulator.scenarios.scenario import named_programs

PROJECT_FILE = "ic11.toml"


def facts_in(root: Path) -> str:
    """As JSON, in the form of src/works/facts.ts."""
    scenarios = sorted(path for path in (root / "samples").rglob("*.toml") if path.name != PROJECT_FILE)
    return json.dumps(
        {
            "version": tomllib.loads(_text(root / "pyproject.toml"))["project"]["version"],
            "game": {"lines": MAX_LINES, "bytes": MAX_BYTES},
            "fileBytes": FILE_BYTES,
            "fileName": FILE_NAME.pattern,
            "samples": [*map(_sample, scenarios)],
        }
    )


def _sample(scenario: Path) -> dict[str, object]:
    """A scenario with the files that it needs."""
    project = scenario.with_name(PROJECT_FILE)
    named = {scenario, *(Path(path) for program in named_programs(scenario) for path in program.paths)}
    files = sorted(filter(Path.is_file, scenario.parent.iterdir()) if project.exists() else named)
    program, *others = (path for path in files if path.suffix == ".c")
    return {
        "id": f"sample:{scenario.stem}",
        "summary": _first_sentence(project if project.exists() else scenario if others else program),
        "work": {
            "title": scenario.stem.capitalize().replace("_", " "),
            "files": {path.name: _text(path) for path in files if FILE_NAME.fullmatch(path.name)},
            "program": program.name,
            "scenario": scenario.name,
            "choices": {"loader": True} if tomllib.loads(_text(scenario)).get("loader") else {},
        },
    }


def _first_sentence(path: Path) -> str:
    comment = re.split(r"^(?!//|#)", _text(path), maxsplit=1, flags=re.MULTILINE)[0]
    words = re.sub(r"^(//|#)", "", comment, flags=re.MULTILINE).split()
    return re.split(r"(?<=\.) ", " ".join(words))[0]


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
