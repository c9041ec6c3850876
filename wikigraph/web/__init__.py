"""The explorer: `server` listens, `routes` names the addresses, `answers` is the JSON API, and `views` its HTML."""
