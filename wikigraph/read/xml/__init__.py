"""From a MediaWiki XML dump, in any form in which people have it, to its pages."""
