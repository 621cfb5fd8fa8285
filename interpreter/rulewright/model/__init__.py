"""What a checked ruleset is made of: types, values, definitions and code."""
