"""Makes a script shorter without changing what it does."""
