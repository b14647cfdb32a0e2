"""The mention extractors that the paper compares with (section 4.3)."""
