"""From XML dumps to a resolved wiki. `reading` runs the steps:

1. `numbering` scans the pages, and gives every title a number.
2. `lookup` works out where a link to each title ends, with the help of `other_sites` and `variant_targets`.
3. `resolving` looks up each link in its result, and `categories` names the categories of each page.
4. `templates` finds the pages that use the templates of disambiguation pages, if any are named.
"""
