"""Everything that reads an input: what a file is, XML dumps and their wikitext, SQL tables, and tables of rows."""
