"""Score one annotation against another."""
