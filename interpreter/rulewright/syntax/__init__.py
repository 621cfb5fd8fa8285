"""Turns text into nodes with positions."""
