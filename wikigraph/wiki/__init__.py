"""A wiki apart from its files: its conventions for titles, and its pages and links once redirects are followed."""
