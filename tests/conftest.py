import pytest

from ic11 import Options, compile_source
from ic11_emulator import Base


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="rewrite the expected output of file-based tests")


@pytest.fixture
def golden(request):
    """Compares text with a file, or with `--update` rewrites the file."""

    def check(path, text):
        if request.config.getoption("--update"):
            path.write_text(text, encoding="utf-8", newline="\n")
        assert text == path.read_text(encoding="utf-8")

    return check


@pytest.fixture
def results():
    """Run a C program to its end with `d0.Setting` at some reading, and give all that it writes to `d1`."""

    def run(source, reading=0, **options):
        base, written = Base(), []
        sensor, display = base.add_device("sensor"), base.add_device("display")
        sensor["Setting"] = reading
        compiled = compile_source(source, Options(**options))
        prefab = "StructureFiltration" if compiled.host == "device" else "StructureCircuitHousing"
        chip = base.add_chip(compiled.text, {0: sensor, 1: display}, prefab=prefab).chip
        base.on_write.append(lambda write: written.append(write.value) if "display" in str(write.place) else None)
        base.run(20)
        assert (chip.state, chip.fault) == ("ended", None)
        return written

    return run
