"""The facts of the game: its names, its numbers and its arithmetic.

Nothing here holds state or reads a program, so the compiler and every other part of the emulator build on it.
"""
