"""The pieces of GraphML that both of its printers use."""

HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
GRAPH_START = '<graph edgedefault="directed">\n'
TAIL = "</graph>\n</graphml>\n"
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def key(key_id: str, owner: str, name: str, kind: str) -> str:
    """The line that declares an attribute. Its `owner` is "node" or "edge". The `name` must be escaped already."""
    return f'<key id="{key_id}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
