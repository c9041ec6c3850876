"""Opening inputs and committing outputs."""
