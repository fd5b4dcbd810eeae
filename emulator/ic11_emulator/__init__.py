"""An emulator of the IC10 chips of Stationeers."""
