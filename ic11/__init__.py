"""A C compiler for the IC10 chips of Stationeers.

The names below are the public interface; the modules behind them may change. Each is imported on first use, so that
a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ic11.compilation import Compilation
    from ic11.compiler import compile_files, compile_source
    from ic11.diagnostics import CompileError, InternalError
    from ic11.options import Options

_MODULES = {
    "Compilation": "compilation",
    "CompileError": "diagnostics",
    "InternalError": "diagnostics",
    "Options": "options",
    "compile_files": "compiler",
    "compile_source": "compiler",
}

__all__ = ["Compilation", "CompileError", "InternalError", "Options", "compile_files", "compile_source"]

if not TYPE_CHECKING:  # A type checker that saw it would accept any name.

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
