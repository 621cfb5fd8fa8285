"""Rulebooks, sheets and summaries."""
