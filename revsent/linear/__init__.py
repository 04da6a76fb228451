"""Logistic regression on arrays. Nothing here knows about text."""
