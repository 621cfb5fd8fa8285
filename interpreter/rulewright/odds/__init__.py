"""Exact odds of dice, tables and formulas."""
