"""From a string to its words, sentences and speakers."""
