"""Convert the paged HTML to a Word file.

    HTML ─► styled nodes ─► paragraphs and tables ─► WordprocessingML ─► zip
            page, css       outline, grid, pictures   body, runs, tables   package

It goes by tags, CSS and a few classes, never by sections, so whatever a template or a plugin adds is converted too.
"""
