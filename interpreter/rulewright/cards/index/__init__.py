"""The imported cards, in SQLite."""
