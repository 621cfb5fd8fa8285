"""Sizes and places a document's blocks, for any format."""
