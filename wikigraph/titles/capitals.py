"""How a wiki makes the first letter of a title a capital."""

# In these languages, the capital of i is İ.
DOTTED_I_LANGUAGES = ("az", "kaa", "tr")


def capital_of(letter: str, *, has_dotted_i: bool) -> str:
    if letter == "i" and has_dotted_i:
        return "İ"
    # MediaWiki leaves ß alone, where Unicode would make two letters of it.
    return letter if letter == "ß" else letter.title()
