"""IC10 as text: how it splits into statements, and what can be told of it before it runs."""
