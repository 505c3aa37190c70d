"""Built-in agents, and the clients through which they reach models and the world."""
