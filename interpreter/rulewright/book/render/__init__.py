"""Writes a document as PDF, HTML or Markdown."""
