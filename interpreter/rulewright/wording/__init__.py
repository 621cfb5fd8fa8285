"""Reads card text through a ruleset's patterns."""
