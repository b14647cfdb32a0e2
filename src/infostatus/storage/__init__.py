"""Model folders: where they are, what they hold, and how their weights are kept."""
