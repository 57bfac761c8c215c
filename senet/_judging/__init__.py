"""How well a bot or a person played, with the luck of the sticks taken out."""
