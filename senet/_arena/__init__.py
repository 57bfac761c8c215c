"""Other people's bots: in processes of their own, and in tournaments."""
