"""Devices that move, measure or hold gas and heat."""
