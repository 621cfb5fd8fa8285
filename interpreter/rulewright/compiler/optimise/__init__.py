"""Quicker code for games in which no person is asked."""
