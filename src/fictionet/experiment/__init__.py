"""Planning trials, performing them, and grading their answers."""
