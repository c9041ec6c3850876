"""Which templates a page uses, and which page a template's name means."""

import regex

from wikigraph.errors import UsageError, quoted
from wikigraph.read.wikitext.mediawiki.brackets import CLOSE, HIDDEN, OPEN
from wikigraph.read.wikitext.mediawiki.markup import preprocess
from wikigraph.read.wikitext.mediawiki.rules import tag_syntax
from wikigraph.read.wikitext.mediawiki.titles import Title, parse_title
from wikigraph.wiki.conventions import MAIN, TEMPLATE, Conventions

_NAME_FOLLOWS = "\x05"
# A name with a tag or another template in it cannot be known without expanding that.
_NAME = regex.compile(rf"{_NAME_FOLLOWS}([^|{OPEN}{CLOSE}{HIDDEN}]*+)[|{CLOSE}]")
_BLANKS = " \t\r\n"
# With these words before its name, a template is included all the same.
_INCLUDING = regex.compile(r"(?ai)(?:safesubst:)?(?:msg:)?(?:raw:)?")
# With these it is not. A `subst:` that is still in a saved page has failed, and `msgnw:` shows the template's source.
_NOT_INCLUDING = regex.compile(r"(?ai)(?:subst|msgnw):")


def names_used(text: str, wiki: Conventions) -> list[str]:
    """The name of each template in some wikitext, as written. Comments and tags such as `<nowiki>` hide templates."""
    names: list[str] = _NAME.findall(preprocess(text, tag_syntax(wiki)._replace(after_open=_NAME_FOLLOWS)))
    return names


def included_title(written: str, wiki: Conventions) -> str | None:
    """The title of the page that `{{written}}` includes, or None if it includes none."""
    name = _INCLUDING.sub("", written.strip(_BLANKS), count=1).lstrip(_BLANKS)
    if _NOT_INCLUDING.match(name):
        return None
    title = parse_title(name, wiki)
    if isinstance(title, Title) and title.namespace == MAIN and not name.startswith(":"):
        title = parse_title(f"Template:{name}", wiki)
    return title.text(wiki) if isinstance(title, Title) else None


def typed_template(typed: str, wiki: Conventions) -> str:
    """The title of a template that a user has named, with or without its namespace and its braces."""
    title = included_title(typed.strip().removeprefix("{{").removesuffix("}}"), wiki)
    if title is None or wiki.namespace_of(title) != TEMPLATE:
        raise UsageError(
            f"{quoted(typed)} is not the name of a template. Give `disambiguation=` one at a time, such as Disambig"
        )
    return title
