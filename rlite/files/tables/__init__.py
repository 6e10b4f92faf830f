"""The one reader of tables, from bytes to typed columns.

layout    looks at the first lines: separator, decimal mark, titles, header
records   splits any text into fields, and names the line of every fault
blocks    splits a large, regular file on all cores, or hands it back to `records`
columns   gives each column its type, from its distinct cells
reader    joins these, and says in one note what was assumed
"""
