"""Word lists for the `counts` features."""
