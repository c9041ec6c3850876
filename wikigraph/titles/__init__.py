"""What a title that someone typed means: its loose spellings, its other scripts, and the choice among matches."""
