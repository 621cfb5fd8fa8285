"""`rulewright balance`: judges the entries of a pack by playing the tests that the rules declare for them."""
