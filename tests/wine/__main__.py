"""Runs the tests with the Windows build of Python, under Wine. It needs `wine` and `micromamba` on the PATH.

    python -m tests.wine [--folder DIR] [pytest's arguments]

The tests are the suite and `desktop.py`. The folder keeps Python and Wine's state for next time.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import platformdirs

ROOT = Path(__file__).parents[2]
PYTHON = "3.11"
"""Later ones call functions that Wine 8 lacks, to copy a file and to ask for the system's version."""
WATCHFILES = "watchfiles==0.21.0"
"""Later wheels need a library that Wine 8 lacks."""
UNDECLARED = ["colorama", "editables"]
"""pip judges `sys_platform` by the system that it runs on, and hatchling asks for the second only as it builds."""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(folder, *command):
    """Windows' Python cannot use every kind of Linux stream, so it gets pipes."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PIP_"))}
    environment |= {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEPATH": ";".join(windows_path(folder / each) for each in ("python", "python/Scripts")),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml=d",  # They would wait for a click.
        "DISPLAY": "",  # So that the clipboard is Wine's own.
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=ROOT, env=environment, **pipes) as process:
        process.stdin.close()
        while output := process.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return process.returncode


def requirements():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = settings["project"]
    declared = settings["build-system"]["requires"] + project["dependencies"] + project["optional-dependencies"]["test"]
    return [*declared, *UNDECLARED, WATCHFILES]


def set_up(folder):
    """Does nothing if the folder was last set up for this checkout and these requirements."""
    record, wanted = folder / "installed.txt", "\n".join([str(ROOT), *requirements()])
    if record.exists() and record.read_text(encoding="utf-8") == wanted:
        return
    if not (folder / "python/python.exe").exists():
        create = ["micromamba", "create", "-qy", "-c", "conda-forge", "--platform", "win-64"]
        without_pip = os.environ | {"MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY": "false"}  # It would go where Linux has it.
        subprocess.run([*create, "-p", folder / "python", f"python={PYTHON}"], env=without_pip, check=True)
    download = [sys.executable, "-m", "pip", "download", "-q", "--only-binary=:all:", "--platform", "win_amd64"]
    subprocess.run([*download, "--python-version", PYTHON, "-d", folder / "wheels", *requirements()], check=True)
    install = ["python", "-m", "pip", "install", "-q", "--no-index", "--find-links", windows_path(folder / "wheels")]
    for command in (["winecfg", "-v", "win10"], ["python", "-m", "ensurepip"], [*install, "-e", ".[test]"]):
        if wine(folder, *command):
            sys.exit(f"failed under Wine: {' '.join(command)}")
    record.write_text(wanted, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--folder", type=Path, default=platformdirs.user_cache_path("ic11-wine"))
    arguments, for_pytest = parser.parse_known_args()
    if missing := [program for program in ("wine", "micromamba") if not shutil.which(program)]:
        sys.exit(f"not on the PATH: {', '.join(missing)}")
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    set_up(folder)
    return wine(folder, "python", "-m", "pytest", "-o", "python_files=test_*.py desktop.py", *for_pytest)


if __name__ == "__main__":
    sys.exit(main())
