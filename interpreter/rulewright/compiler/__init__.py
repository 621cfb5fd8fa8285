"""Turns a checked ruleset into explicit states."""
