"""Where homebrew is made, tried and shared."""
