"""Sources that an editor holds in memory, with nothing on the disk."""

import os
from pathlib import Path

import pytest

from ic11.diagnostics import CompileError, Log, read_source
from ic11.preprocess import preprocess


class Memory:
    def __init__(self, texts):
        self.texts = {self.identity(Path(name)): text for name, text in texts.items()}

    def read(self, path, most):
        if not self.exists(path):
            raise FileNotFoundError("it is not open")
        return self.texts[self.identity(path)].encode()

    def exists(self, path):
        return self.identity(path) in self.texts

    def identity(self, path):
        return os.path.normpath(path)


def words(texts):
    files = Memory(texts)
    tokens = preprocess(read_source("src/main.c", files), {}, [Path("lib")], Log(), files).tokens
    return " ".join(token.text for token in tokens[:-1])


def test_headers_are_found_beside_the_file_and_on_the_path_and_read_once():
    main = '#include "near.h"\n#include <far.h>\n#include "../lib/far.h"\nend'
    assert words({"src/main.c": main, "src/near.h": "near", "lib/far.h": "#pragma once\nfar"}) == "near far end"


def test_the_bundled_headers_need_no_copy_in_memory():
    assert "273.15" in words({"src/main.c": "#include <ic11/units.h>\nfrom_celsius(20)"})


def test_the_disk_is_not_searched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lib").mkdir()
    Path("lib/far.h").write_text("far", encoding="utf-8")
    with pytest.raises(CompileError, match=r"cannot find 'far\.h'"):
        words({"src/main.c": "#include <far.h>"})
    with pytest.raises(CompileError, match="it is not open"):
        words({})
