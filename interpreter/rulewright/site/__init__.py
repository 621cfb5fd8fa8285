"""The whole product as static files: building them, and the Python that they run in a browser."""
