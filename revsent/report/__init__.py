"""Views of what `analysis` returns: for the terminal, with Rich, and as HTML."""
