"""Ranks as a stream: `watch`, which keeps the list of the pages above a threshold, and `emit`, which replays ranks.

    watching      `Watcher`, which follows a directory or a connection, and writes the list when it changes
    filtering     parses each batch of the stream on the engine, and keeps the rows above the threshold
    listing       `Listing`, the list itself, which tells what came and what went
    sorted_keys   holds the list's rows in order, in memory or in scratch files
    same_titles   finds equal titles among those rows
    emitting      `emit`
    framing       how ranks are sent over TCP

An *origin* is a file or a connection that rows came from. When a file is replaced, its rows are *withdrawn*.
"""
