"""Infers the schema that Spark's XML source would, in one pass and without building a tree."""

from dataclasses import dataclass
from typing import BinaryIO, cast

from lxml import etree

from wikigraph.errors import InputError, TruncatedInputError
from wikigraph.io.paths import reading
from wikigraph.io.text import AsUtf8, encoding_of, new_decoder
from wikigraph.progress import Progress, ProgressCallback
from wikigraph.read.source import Source, read_up_to
from wikigraph.read.xml.header import BEFORE_ROOT, refuse_other_kinds
from wikigraph.read.xml.schema_types import VALUE, Struct, Type, add_field, merge, merge_structs, type_of
from wikigraph.read.xml.xml_reader import MAX_REVISION_BYTES, SAFE_PARSING

_READ_BYTES = 1 << 20
_HEAD_BYTES = 1 << 16
_TEXT_KEPT = 1 << 12  # Longer text is a string, whatever follows.
_MAX_DEPTH = 100


def infer_schema(source: Source, row_tag: str, progress: ProgressCallback) -> Struct | None:
    """The struct that holds all `row_tag` elements of a file, or None if it has no such element."""
    head = source.head(_HEAD_BYTES)
    encoding = encoding_of(head)
    is_utf8 = encoding == "utf-8"
    if not is_utf8:
        head = new_decoder(encoding, "ignore").decode(head).encode()
    before_root = BEFORE_ROOT.match(head)
    assert before_root  # The pattern matches the empty string too.
    start = before_root.end()
    if not head.startswith(b"<feed", start):  # A dump of abstracts has no links, but it has a schema.
        refuse_other_kinds(source.name, head, start)
    has_doctype = head.startswith(b"<!", start)

    # An added root makes one document of bare pages, or of dumps run together. No doctype may stand inside it.
    root_start, root_end = (b"", b"") if has_doctype else (b"<all-of-it>", b"</all-of-it>")

    inference = _Inference(source.name, row_tag)
    parser = etree.XMLParser(target=inference, encoding=None if is_utf8 else "utf-8", **SAFE_PARSING)
    with reading(source.name), source.open_raw() as raw:
        file = source.decoded(raw)
        if not is_utf8:
            file = cast(BinaryIO, AsUtf8(file, encoding))
        try:
            parser.feed(read_up_to(file, start) + root_start)
            while data := file.read(_READ_BYTES):
                _feed_within_limit(parser, inference, data)
                progress(Progress("reading", raw.tell(), source.size, "B"))
        except EOFError as error:
            raise _ends_early(source) from error
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"{source.name} is not well-formed XML: {error.msg}. Mend it, or fetch it again."
            ) from error
    try:
        parser.feed(root_end)
        parser.close()
    except etree.XMLSyntaxError as error:  # All was well up to the end of the file, so something is still open.
        raise _ends_early(source) from error
    return inference.struct


def _feed_within_limit(parser: etree.XMLParser, inference: "_Inference", data: bytes) -> None:
    inference.unreported_bytes += len(data)
    parser.feed(data)
    if inference.unreported_bytes > MAX_REVISION_BYTES:
        limit = MAX_REVISION_BYTES >> 20
        raise InputError(f"{inference.file_name} has a tag or comment of more than {limit} MB, the limit.")


def _ends_early(source: Source) -> TruncatedInputError:
    return TruncatedInputError(f"{source.name} ends early. Wait for it, or fetch it again.")


@dataclass
class _OpenElement:
    """What is known of an element whose end has not come yet."""

    # The types of its attributes, and of its children so far.
    fields: Struct
    # The start of its text since the last child.
    text: str = ""
    # The type that holds all its earlier runs of text, and their number.
    text_type: Type = None
    text_runs: int = 0

    def end_text(self) -> None:
        if kind := type_of(self.text):
            self.text_type = merge(kind, self.text_type)
            self.text_runs += 1
        self.text = ""

    def add_text_as_field(self) -> None:
        self.end_text()
        if self.text_runs:
            add_field(self.fields, VALUE, self.text_type)
        if self.text_runs > 1:  # Text on both sides of a child makes an array, as a repeated child does.
            add_field(self.fields, VALUE, self.text_type)


class _Inference:
    """Merges the types of all rows into `struct`. It is a parser target: lxml calls its public methods."""

    def __init__(self, file_name: str, row_tag: str) -> None:
        self.file_name = file_name
        self.struct: Struct | None = None
        # The bytes that the parser has been fed since it last called, and so must be holding in memory.
        self.unreported_bytes = 0
        self._row_tag = row_tag
        # The current row and the open elements inside it. It is empty between rows.
        self._open: list[_OpenElement] = []
        self._prefix_of_uri = {"http://www.w3.org/XML/1998/namespace": "xml"}
        # The namespaces that the next element declares. To Spark, they are attributes like any other.
        self._declarations: Struct = {}

    def start_ns(self, prefix: str, uri: str) -> None:
        self._prefix_of_uri[uri] = prefix
        name = f"_xmlns:{prefix}" if prefix else "_xmlns"
        self._declarations[name] = type_of(uri)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.unreported_bytes = 0
        fields = self._declarations
        self._declarations = {}
        if not self._open and self._as_written(tag) != self._row_tag:
            return
        if len(self._open) == _MAX_DEPTH:
            raise InputError(f"{self.file_name} nests elements more than {_MAX_DEPTH} deep, which is the limit.")
        if self._open:
            self._open[-1].end_text()
        for name, value in attributes.items():
            fields[f"_{self._as_written(name)}"] = type_of(value)
        self._open.append(_OpenElement(fields))

    def data(self, text: str) -> None:
        self.unreported_bytes = 0
        if not self._open:
            return
        element = self._open[-1]
        if len(element.text) < _TEXT_KEPT:
            element.text = (element.text + text).lstrip(" \t\r\n")

    def end(self, tag: str) -> None:
        if not self._open:
            return
        element = self._open.pop()
        has_only_text = not element.fields
        element.add_text_as_field()
        if self._open:
            kind = element.text_type if has_only_text else element.fields
            add_field(self._open[-1].fields, self._as_written(tag), kind)
        else:
            self.struct = merge_structs(self.struct or {}, element.fields)

    def close(self) -> None:
        pass

    def _as_written(self, name: str) -> str:
        """lxml gives a name as `{uri}local`, and Spark as `prefix:local`."""
        uri, _, local = name.lstrip("{").rpartition("}")
        prefix = self._prefix_of_uri.get(uri)
        return f"{prefix}:{local}" if prefix else local
