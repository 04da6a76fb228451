"""The built-in model, the worked example and sample reviews."""
