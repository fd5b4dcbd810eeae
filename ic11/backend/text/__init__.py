"""The last steps: blocks get an order, jumps get line numbers, and lines are spelt as text."""
