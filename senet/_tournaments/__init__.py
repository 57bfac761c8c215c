"""Round robins: their stored games, their standings, and the pages for a class."""
