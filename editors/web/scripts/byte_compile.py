"""Runs in Pyodide during the build. Compiling the modules at each visit would take most of the page's load time."""

import py_compile
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def write_archive(target: str, folder: str, optimize: int) -> None:
    """Zip the contents of a folder, with byte code in place of each module. Equal input gives equal bytes."""
    with ZipFile(target, "w") as archive, tempfile.TemporaryDirectory() as scratch:
        compiled = Path(scratch, "module.pyc")
        for path in sorted(Path(folder).rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.suffix == ".py":
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile(
                    str(path), str(compiled), name, doraise=True, invalidation_mode=mode, optimize=optimize
                )
                archive.writestr(ZipInfo(f"{name}c"), compiled.read_bytes(), ZIP_DEFLATED)
            elif path.is_file() and "__pycache__" not in path.parts:
                archive.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED)
