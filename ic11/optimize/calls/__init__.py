"""Passes that remove calls. They are early stages, since the other passes work within one function."""
