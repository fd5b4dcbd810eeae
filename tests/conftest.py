import pytest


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
