"""Many games played by bots, and what they come to."""
