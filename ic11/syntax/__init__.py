"""Turns tokens into a syntax tree."""

from ic11.syntax.dump import dump
from ic11.syntax.parser import parse

__all__ = ["dump", "parse"]
