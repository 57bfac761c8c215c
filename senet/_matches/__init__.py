"""Many games between bots: sharing them out, and what their scores show."""
