"""A wiki's files, of either kind: `finding` tells XML dumps from SQL tables, and `extraction` gives their links."""
