"""`map`: runs `compute.mapping` on an index, and stores what it finds. `store.map_files` has the format.

adding    the whole job
room      where the large arrays lie, given the bound on memory
legend    a row of facts for each topic and subtopic
naming    their names
"""
