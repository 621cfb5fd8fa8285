"""Finds, unzips and merges the sources of a ruleset and its packs."""
