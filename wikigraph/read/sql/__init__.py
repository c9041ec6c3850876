"""Reads the rows of SQL dumps, as mysqldump and its like write them. `read.sql_wiki` makes a wiki of those rows.

tables       finds MediaWiki's tables in some files, checks that they belong together, and reads one in a task
statements   goes through a file's statements, which `syntax` describes
tokenizer    the kernels that read the rows of an INSERT
charsets     finds titles that were encoded twice
"""
