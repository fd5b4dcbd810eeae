"""What the command line tells a player about a program or a prefab. Each report is a function that gives lines."""
