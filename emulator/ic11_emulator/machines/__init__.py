"""What each kind of device does in the game. docs/physics.md gives the evidence, and says which figures are guesses."""
