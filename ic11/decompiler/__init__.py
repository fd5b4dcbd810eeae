"""Turns a script into C that a person would want to keep."""
