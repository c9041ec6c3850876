"""The explorer, a read-only web app over an `Index`; and the report, one HTML file with the explorer's overview.

A request passes through these modules, in this order:

    server       listens, refuses other hosts' names, and adds the security headers
    routes       names the addresses, and gives each request to a thread of `workers`
    parameters   reads and bounds the query string; `paging` bounds the offsets
    answers      asks the `Index`, and is the JSON API; `changes` compares two indexes in the background
    views        turns answers into the values of a template, with `table_columns`, `pictures` and `front_page`
    rendering    fills the files in templates/, with `charts`, `rules` and `live_wiki`
    errors       says what a failure looks like, as JSON and on a screen

`downloads` streams lists as CSV, and `connections` cuts off readers that have stopped reading. `report` has no server.
To add a view, write a method of `Views` and a template, and name it in `routes`.
"""
