"""Semantic MediaWiki, an extension under which `[[Capital of::Norway]]` is an annotation, shown as a link to Norway."""

import regex

from wikigraph.wiki.site import Site

# What the extension calls its namespace of properties, in each of its languages.
_PROPERTY_NAMES = (
    "property", "attribut", "atribút", "atributo", "atrybut", "egenskap", "eigenschap", "ominaisuus", "properti",
    "propiedad", "propietat", "propriedade", "proprietà", "propriété", "tulajdonság", "властивість", "свойство",
    "תכונה", "خاصية", "خاصيه", "プロパティ", "속성", "属性", "屬性", "性质", "性質",
)  # fmt: skip
# The value starts after the first `::`, as in the extension's default, strict mode. `:=` is an older spelling.
_ANNOTATION = regex.compile(r"(?P<property>[^:].*?):[:=](?P<value>.*)")
# The start of a query. Double brackets inside a query are its conditions, and not links.
QUERY = regex.compile(r"(?i)\{\{\s*+#(?:ask|show|concept|compound_query):")


def is_semantic(site: Site) -> bool:
    """Whether a wiki has the extension, as told by its namespaces.

    The extension's properties are in namespace 102, or in 202, 302 and so on where that one is taken.
    """
    names = [(each.number, each.name) for each in site.namespaces]
    names += [(number, alias) for alias, number in site.aliases.items()]
    return any(
        name.lower() == "smw/schema" or (number % 100 == 2 and name.lower() in _PROPERTY_NAMES)
        for number, name in names
    )


def shown_target(target: str, label: str) -> str | None:
    """The target of the link that `[[target|label]]` is shown as, or None for an annotation that shows nothing."""
    annotation = _ANNOTATION.fullmatch(target)
    if not annotation:
        return target
    value = annotation["value"].strip(" ")
    is_switch = annotation["property"] == "SMW"  # [[SMW::off]] and [[SMW::on]]
    if is_switch or not value or label.isspace():
        return None
    return ":" + value.removeprefix(":")  # The colon makes a category a link, and no membership.
