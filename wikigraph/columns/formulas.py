"""How CSV keeps a title such as `=1` or `-ism` from being run by a spreadsheet, and how that is undone.

Such a title gets a guard before it. So does one that looks guarded already, such as `'=1`. Taking one guard off
therefore always gives the title that was written.
"""

GUARD = "'"
_FORMULA_START = "[=+\\-@\t\r＝＋－＠]"
NEEDS_GUARD = f"^{GUARD}*{_FORMULA_START}"
GUARDED = f"^{GUARD}+{_FORMULA_START}"
UNGUARDED = f"^{_FORMULA_START}"
