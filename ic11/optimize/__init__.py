"""The optimiser: a file for each pass, and `pipeline.py` for their order."""
