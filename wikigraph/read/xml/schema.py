"""Infers the schema that Spark's XML source would, in one pass and without building a tree."""

from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from wikigraph.errors import InputError, TruncatedInputError
from wikigraph.io.paths import reading
from wikigraph.io.text import AsUtf8, encoding_of, new_decoder
from wikigraph.progress import Progress, ProgressCallback
from wikigraph.read.source import Source, read_up_to
from wikigraph.read.xml.header import BEFORE_ROOT, refuse_other_kinds
from wikigraph.read.xml.schema_types import VALUE, Type, add_field, merge, type_of
from wikigraph.read.xml.xml_reader import MAX_REVISION_BYTES, SAFE_PARSING

_READ_BYTES = 1 << 20
_TEXT_KEPT = 1 << 12  # Longer text is a string, whatever follows.
_MAX_DEPTH = 100


def infer_schema(source: Source, row_tag: str, progress: ProgressCallback) -> dict[str, Type] | None:
    """The struct of all `row_tag` elements; None if there is none."""
    head = source.head(_READ_BYTES // 16)
    encoding = encoding_of(head)
    if encoding != "utf-8":
        head = new_decoder(encoding, "ignore").decode(head).encode()
    start = len(BEFORE_ROOT.match(head)[0])  # type: ignore[index]
    if not head.startswith(b"<feed", start):
        refuse_other_kinds(source.name, head, start)
    # A root of our own also makes one document of bare pages, or of dumps run together.
    wraps = not head.startswith(b"<!", start)
    rows = _Rows(source.name, row_tag)
    parser = etree.XMLParser(target=rows, encoding=None if encoding == "utf-8" else "utf-8", **SAFE_PARSING)
    has_ended = False
    with reading(source.name), source.open_raw() as raw:
        file: Any = source.decoded(raw) if encoding == "utf-8" else AsUtf8(source.decoded(raw), encoding)
        try:
            parser.feed(read_up_to(file, start) + b"<all-of-it>" * wraps)
            while data := file.read(_READ_BYTES):
                rows.unreported += len(data)
                parser.feed(data)
                if rows.unreported > MAX_REVISION_BYTES:
                    raise InputError(
                        f"{source.name} has a tag or comment of more than {MAX_REVISION_BYTES >> 20} MB, the limit."
                    )
                progress(Progress("reading", raw.tell(), source.size, "B"))
            has_ended = True
            parser.feed(b"</all-of-it>" * wraps)
            parser.close()
        except (EOFError, etree.XMLSyntaxError) as error:
            if has_ended or isinstance(error, EOFError):
                raise TruncatedInputError(f"{source.name} ends early. Wait for it, or fetch it again.") from error
            raise InputError(
                f"{source.name} is not well-formed XML: {error.msg}. Mend it, or fetch it again."
            ) from error
    return rows.struct


@dataclass
class _Element:
    fields: dict[str, Type]
    text: str = ""
    values: list[Type] = field(default_factory=list)

    def end_text(self) -> None:
        if kind := type_of(self.text):
            self.values = [*self.values[-1:], merge(kind, self.values[-1] if self.values else None)]
        self.text = ""


class _Rows:
    """An lxml parser target. The parser holds the `unreported` bytes, those fed since it last called."""

    def __init__(self, name: str, row_tag: str) -> None:
        self.struct: dict[str, Type] | None = None
        self.unreported = 0
        self._name, self._row_tag = name, row_tag
        self._open: list[_Element] = []
        self._prefixes = {"http://www.w3.org/XML/1998/namespace": "xml"}
        self._declared: dict[str, Type] = {}

    def start_ns(self, prefix: str, uri: str) -> None:
        self._prefixes[uri] = prefix
        self._declared[f"_xmlns:{prefix}".rstrip(":")] = type_of(uri)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        declared, self._declared, self.unreported = self._declared, {}, 0
        if self._open or self._as_written(tag) == self._row_tag:
            if len(self._open) == _MAX_DEPTH:
                raise InputError(f"{self._name} nests elements more than {_MAX_DEPTH} deep, which is the limit.")
            if self._open:
                self._open[-1].end_text()
            fields = {f"_{self._as_written(name)}": type_of(value) for name, value in attributes.items()}
            self._open.append(_Element(declared | fields))

    def data(self, text: str) -> None:
        self.unreported = 0
        if self._open and len((element := self._open[-1]).text) < _TEXT_KEPT:
            element.text = (element.text + text).lstrip(" \t\r\n")

    def end(self, tag: str) -> None:
        if not self._open:
            return
        element = self._open.pop()
        element.end_text()
        is_simple = not element.fields
        for value in element.values:
            add_field(element.fields, VALUE, value)
        if self._open:
            add_field(
                self._open[-1].fields, self._as_written(tag), element.fields.get(VALUE) if is_simple else element.fields
            )
        else:
            self.struct = merge(self.struct, element.fields)  # type: ignore[assignment]

    def close(self) -> None:
        pass

    def _as_written(self, name: str) -> str:
        uri, _, local = name.lstrip("{").rpartition("}")
        return f"{prefix}:{local}" if (prefix := self._prefixes.get(uri)) else local
