"""Composes a checked ruleset into the document model. Sentences travel as Markdown until they are placed."""
