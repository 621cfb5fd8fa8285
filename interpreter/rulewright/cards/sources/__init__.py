"""Reads the formats that card data comes in."""
