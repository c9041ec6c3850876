"""Fetches one run of a wiki's dumps. Nothing else in wikigraph contacts an address that the user did not type."""
