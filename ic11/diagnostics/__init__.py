"""Places in the source, what is said about them, and how that is shown."""

from ic11.diagnostics.diagnostic import CompileError, Diagnostic, InternalError, Note
from ic11.diagnostics.log import WARNINGS, Log
from ic11.diagnostics.render import render, report, report_json
from ic11.diagnostics.source import Expansion, Source, Span
from ic11.diagnostics.spelling import nearest, propose, suggest

__all__ = [
    "WARNINGS",
    "CompileError",
    "Diagnostic",
    "Expansion",
    "InternalError",
    "Log",
    "Note",
    "Source",
    "Span",
    "nearest",
    "propose",
    "render",
    "report",
    "report_json",
    "suggest",
]
