"""The rules that turn pages into links."""
