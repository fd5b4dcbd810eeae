"""What the commands share of the user's machine: its streams, its files and its clipboard."""
