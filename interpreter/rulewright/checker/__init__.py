"""Checks names, types, tables and flow."""
