"""The two sets of rules that say which links a page has."""
