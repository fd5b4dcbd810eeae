"""Turns the text of a file into the tokens that the parser reads."""

from ic11.preprocess.directives import Preprocessed, preprocess
from ic11.preprocess.lexer import Token

__all__ = ["Preprocessed", "Token", "preprocess"]
