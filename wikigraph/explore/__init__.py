"""Answers that people can read: a path, the reasons for a rank, a report."""
