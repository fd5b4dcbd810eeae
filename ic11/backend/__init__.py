"""From SSA to IC10 text. `generate.py` lists the steps."""
