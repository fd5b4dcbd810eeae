"""A module for each subcommand, named after it, with a `main`. Only the one that is chosen is imported."""
