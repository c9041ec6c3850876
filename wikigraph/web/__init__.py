"""The explorer: `server` listens, `routes` names the addresses, `answers` is the JSON API, and `views` its HTML.

`workers`, `connections` and `downloads` bound what many requests, and readers that stop reading, can take.
"""
