"""What a title that someone typed means: its loose spellings, its other scripts, and the choice among matches.

- `matching` chooses the page that a typed title means, or says why there is none. Start there.
- `folding` makes the keys by which an index is sorted, so that titles which are spelled alike lie together.
- `spelling` tells which of those neighbours are the same word to a reader, and which only look alike.
- `capitals` makes the first letter of a title a capital, as a wiki does.
- `encoded` gives the percent-encoded forms that a title may have in a graph scraped from addresses.
- `variants` converts titles between the scripts of a language, and `scripts` does that for one typed title.
"""
