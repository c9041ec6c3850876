"""Answers that people can read: a path, the components, the reasons for a rank, a report."""
