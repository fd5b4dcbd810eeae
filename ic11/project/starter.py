"""The files of a new project."""

import json
import sys

from ic11.frontend import BUNDLED_HEADERS
from ic11.preprocess.standard import STANDARD_HEADERS
from ic11.project.header import TEMPLATES, generate_header, generate_standard_header

HEADER_FOLDER = ".ic11/include"
"""Copies for the editor. The compiler never looks here, so they cannot go stale on it."""
COMPILER_FLAGS = (
    *("-xc", "-std=gnu2x", "-ffreestanding", "-nostdinc"),
    *("-I.", f"-I{HEADER_FOLDER}", "-include", "ic11.h"),
)
"""What makes gcc and clang read a program, in the project's folder."""

_TASKS = (
    ("ic11: compile and copy", "build", ("compile", "${file}", "--copy")),
    ("ic11: watch and copy", "build", ("compile", "${file}", "--copy", "--watch")),
    ("ic11: build all chips", "build", ("build",)),
    ("ic11: report", "build", ("compile", "${file}", "--report")),
    ("ic11: test", "test", ("test",)),
)


def starter_files() -> dict[str, str]:
    """The text of a program, its scenario and the project file, by their paths in the project."""
    return {name: _template(f"{name}.in") for name in ("main.c", "main.toml", "ic11.toml")}


def editor_files() -> dict[str, str]:
    """The text of each header and settings file, by its path in the project."""
    bundled = {path.relative_to(BUNDLED_HEADERS).as_posix(): path for path in sorted(BUNDLED_HEADERS.rglob("*.h"))}
    return {
        "ic11.h": generate_header(),
        "compile_flags.txt": "".join(f"{flag}\n" for flag in COMPILER_FLAGS),
        ".clangd": _template("clangd.in"),
        ".vscode/tasks.json": _json({"version": "2.0.0", "tasks": _tasks()}),
        ".vscode/settings.json": _json(_settings()),
        ".vscode/extensions.json": _json({"recommendations": ["llvm-vs-code-extensions.vscode-clangd"]}),
        **{f"{HEADER_FOLDER}/{name}": generate_standard_header(name) for name in STANDARD_HEADERS if name != "ic11.h"},
        **{f"{HEADER_FOLDER}/{name}": path.read_text(encoding="utf-8") for name, path in bundled.items()},
    }


def _template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _json(value: object) -> str:
    return json.dumps(value, indent=4) + "\n"


def _tasks() -> list[dict[str, object]]:
    """They name this Python, since on Windows `ic11` is often not on the PATH. The first of a group has its key."""
    pattern = {"regexp": r"^(.+):(\d+):(\d+): (error|warning): (.*)$", "file": 1, "line": 2, "column": 3}
    matcher = {
        "owner": "ic11",
        "fileLocation": ["autoDetect", "${workspaceFolder}"],
        "pattern": {**pattern, "severity": 4, "message": 5},
    }
    defaults = {group: label for label, group, _ in reversed(_TASKS)}
    return [
        {
            "label": label,
            "type": "process",
            "command": sys.executable,
            "args": ["-m", "ic11", *words],
            "group": {"kind": group, "isDefault": defaults[group] == label},
            "presentation": {"clear": True},
            "problemMatcher": [] if "--watch" in words else matcher,
        }
        for label, group, words in _TASKS
    ]


def _settings() -> dict[str, object]:
    """The `C_Cpp` ones serve Microsoft's extension, whose complaints cannot be silenced one by one."""
    return {
        "files.associations": {"*.h": "c"},
        "clangd.arguments": ["--header-insertion=never"],
        "C_Cpp.default.forcedInclude": ["${workspaceFolder}/ic11.h"],
        "C_Cpp.default.includePath": ["${workspaceFolder}", f"${{workspaceFolder}}/{HEADER_FOLDER}"],
        "C_Cpp.errorSquiggles": "disabled",
    }
