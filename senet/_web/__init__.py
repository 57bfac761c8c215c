"""The game in a browser: the page, replays, and the front end that the widget shares."""
