"""IC10 that players have written: reading it, following it, and lifting it into the IR."""
