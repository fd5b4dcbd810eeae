"""Places in the source, what is said about them, and how that is shown."""

from ic11.diagnostics.diagnostic import CompileError, Diagnostic, InternalError, Note
from ic11.diagnostics.files import DISK, Files, decode_source, read_source
from ic11.diagnostics.log import WARNINGS, Log
from ic11.diagnostics.render import render, report, report_json
from ic11.diagnostics.source import Expansion, Source, Span
from ic11_emulator.suggestions import nearest, propose, suggest

__all__ = [
    "DISK",
    "WARNINGS",
    "CompileError",
    "Diagnostic",
    "Expansion",
    "Files",
    "InternalError",
    "Log",
    "Note",
    "Source",
    "Span",
    "decode_source",
    "nearest",
    "propose",
    "read_source",
    "render",
    "report",
    "report_json",
    "suggest",
]
