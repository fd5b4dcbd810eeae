"""How many lines a finished text can run from one pause to the next. The search and the reports both ask."""
