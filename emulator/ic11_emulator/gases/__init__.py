"""Gases and liquids, and the game's formulas for them. Units are kPa, litres, kelvin, moles and joules."""
