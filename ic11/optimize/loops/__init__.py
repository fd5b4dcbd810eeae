"""Passes that choose what a loop counts, and between a loop and its copies.

Those that hide the shape of a loop or of its body from other passes run after all the stages.
"""
