"""How CSV keeps a title such as `=1` or `-ism` from being run by a spreadsheet, and how that is undone.

A title that starts like a formula gets a guard before it. So does one that looks guarded already, such as `'=1`.
Taking one guard off therefore always gives the title that was written.
"""

GUARD = "'"
_FORMULA_START = "[=+\\-@\t\r＝＋－＠]"
# Patterns for a title that needs a guard, for a field that has one, and for a field that would be run.
NEEDS_GUARD = f"^{GUARD}*{_FORMULA_START}"
GUARDED = f"^{GUARD}+{_FORMULA_START}"
UNGUARDED = f"^{_FORMULA_START}"
