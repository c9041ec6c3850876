"""The formats of text that `format=` chooses. A job's own tab-separated rows need none: their blocks print them."""
