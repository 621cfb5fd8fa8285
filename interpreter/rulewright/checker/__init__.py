"""Merges packs, then checks names, types, tables and flow."""
