"""The referee at a terminal."""
