"""HTML: the report, and the styles, charts and templates that it shares with the explorer."""
