"""Odds, examples and automated play."""
