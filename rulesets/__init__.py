"""The bundled rulesets, installed as data."""
