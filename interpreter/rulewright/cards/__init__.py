"""Card data and decklists."""
