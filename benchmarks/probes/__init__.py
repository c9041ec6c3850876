"""Measurements other than the time of a whole process."""
