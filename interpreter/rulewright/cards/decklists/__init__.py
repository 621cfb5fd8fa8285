"""Reads and writes decklists."""
