"""The formats of text that `format=` chooses. A job's own tab-separated rows need no printer: their blocks print them.

`rows` has the base class `Printer`, and the formats with a line for each row. `graphml` has GraphML.
"""
