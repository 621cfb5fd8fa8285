"""What a seat may see of a game, at the terminal and in a browser alike."""
