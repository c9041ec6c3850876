"""The explorer, a read-only web app over an `Index`; and the report, one HTML file with the explorer's overview.

A request passes through these modules, in this order:

    server       listens, refuses other hosts' names, and adds the security headers
    routes       gives each request to a thread of `workers`; `addresses` says what answers where
    parameters   reads and bounds the query string; `paging` bounds the offsets
    answers      asks the `Index`, and is the JSON API. It has `page_filters` for a list's filters, `category_search`
                 for the words of a category's name, and `changes` to compare two indexes in the background
    map_answers  is the part of the API that the map is drawn from, with `map_keys` for its colours
    views        turns answers into the values of a template, with `table_columns`, `pictures`, `front_page`,
                 `bow_tie`, `filter_form` and `command_lines`
    rendering    fills the files in templates/, with `charts`, `rules` and `live_wiki`
    errors       says what a failure looks like, as JSON and on a screen

`filter_kinds` names the filters, and `notes` passes the library's warnings on to the client.
`exports` chooses the rows of a list as a file, `downloads` streams that file, and `connections` cuts off readers that
have stopped reading. `report` has no server. The map is drawn in the browser, by static/map/main.js.
To add a view, write a method of `Views` and a template, and name it in `addresses`.
"""
