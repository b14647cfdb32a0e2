"""Tab-separated tables. They are read as CSV is, whose separator is found from the header."""

from infostatus.formats.csv_reader import read as read
