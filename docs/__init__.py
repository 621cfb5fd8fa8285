"""The manual, installed as data."""
