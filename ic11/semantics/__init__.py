"""Decides what a program means: its types, its constants, its linkage and the kinds of its devices.

C's expressions, types and initialisers are defined in terms of each other, so the modules that check them
import one another, by module and not by name. They share one `Context`.
"""
