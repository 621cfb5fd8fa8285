"""A rules language for fan-made Magic: The Gathering variants."""
