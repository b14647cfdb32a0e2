"""Describe how texts use old, mediated and new mentions."""
