"""The grammar files, installed as data."""
