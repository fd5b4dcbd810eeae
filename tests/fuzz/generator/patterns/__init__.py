"""Statements that aim at one part of the compiler. The folder above writes ordinary ones."""
