"""Games, questions, dice, zones and boards."""
