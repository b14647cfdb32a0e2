"""Describe how texts use old, mediated and new mentions."""

from infostatus.stats.profiles import Group, Profile, Statistics, describe

__all__ = ["Group", "Profile", "Statistics", "describe"]
