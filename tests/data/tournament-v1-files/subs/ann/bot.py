from helper import INDEX


def choose(position, roll):
    return position.legal_moves(roll)[INDEX]
