"""The parts of the pictures, as fragments of SVG.

No fragment has an id, a gradient or a style sheet, so any number of pictures share a page, and
any renderer draws them alike.
"""
