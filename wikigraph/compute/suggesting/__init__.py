"""Finds where an article names another without linking to it, and says how likely editors are to make that link.

    text        any words that can name a page: a title, a redirect's title, or what some link shows
    anchor      a text with a page that some link leads it to
    sense       a page that a text can mean, by an anchor or because the text is one of the page's names
    mention     a place in an article's prose that has a text
    candidate   an article with a page that one of its mentions can mean

The modules, in the order of the work:

    articles                      a block of articles, with their prose and their anchors
    habits                        the endings that the wiki joins to links, and the headings of its reference sections
    names                         the texts that titles and redirects give, and which titles are dates
    anchors, lexicon              all texts with their senses
    characters, token_kernels     cut prose into words, and work out the key by which a text is found
    mentions, mention_kernels     find the mentions, and count them for each text
    knowledge                     all of the above, with the graph
    readings                      what each text in an article can mean
    candidates, clues             choose the candidates, and describe each by numbers
    nearness_kernels              those of the numbers that come from the graph
    model                         learns from the numbers
    keeping, sentence_kernels     choose the suggestions to keep, and cut out the sentence around each
    list_kernels                  small steps on lists of numbers, for several of these

`index.mentions` runs these steps on the engine.
"""
