/* The small types that the whole engine shares. */
#ifndef SENET_TYPES_H
#define SENET_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For hot helpers: inlined, they take on the instruction set of their caller (see cpu.h). */
#define INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum {
    NO_HOUSE = 0, /* the source and the target of a pass */
    FIRST_ROW_END = 10,
    REBIRTH = 15,
    SECOND_ROW_END = 20,
    BEAUTY = 26,
    WATER = 27,
    LAST_HOUSE = 30,
    OFF = 31,
};

/* Hot code is compiled once for each family of rules, with the family as a constant, so that the
 * classic rules pay nothing for the others. GENERAL code plays any rules, the classic ones too. */
typedef enum { CLASSIC, GENERAL } Family;

enum { CLASSIC_PIECES = 7, MAX_PIECES = 10 };

INLINE int most_pieces(Family family) { return family == CLASSIC ? CLASSIC_PIECES : MAX_PIECES; }

/* Any dice have at most five rolls. 1 to 4 have those places, and a blank throw has the fifth. */
enum { MAX_ROLL = 6, ROLL_PLACES = 5 };

/* 1 to 30, or NO_HOUSE or OFF where a contract allows them. */
typedef int House;

/* A set of houses: bit h is house h. */
typedef uint32_t Houses;

/* The worth of a throw in houses, 1 to MAX_ROLL. */
typedef int Roll;
enum { NO_ROLL = 0 };

typedef enum { LIGHT, DARK, NOBODY } Side;

/* The pieces as the side to throw sees them. */
typedef struct {
    Houses mine, theirs;
} Board;

/* A finished game has the winner to throw, or light after a draw. */
typedef struct {
    Board board;
    Side turn;
    uint32_t captured; /* the pieces that each side has lost, placed as in a TurnState */
} Position;

/* All of a position but its board: the side to throw in bit 0, light's captured pieces in bits 4-7
 * and dark's in bits 8-11. A stored format. */
typedef uint32_t TurnState;
enum { CAPTURED_BITS = 0xFF0 };

#define HOUSE(house) ((Houses)1 << (house))

/* Houses `first` to `last`, both included. */
#define HOUSE_RANGE(first, last) ((Houses)(((uint64_t)2 << (last)) - ((uint64_t)1 << (first))))

#define ALL_HOUSES HOUSE_RANGE(1, LAST_HOUSE)
#define DRY_HOUSES (ALL_HOUSES & ~HOUSE(WATER))
#define END_HOUSES HOUSE_RANGE(WATER + 1, LAST_HOUSE)

INLINE int house_count(Houses houses) { return __builtin_popcount(houses); }

/* These two take a set that is not empty. */
INLINE House rear_house(Houses houses) { return __builtin_ctz(houses); }
INLINE House front_house(Houses houses) { return 31 - __builtin_clz(houses); }

/* The set's rear house alone; empty for an empty set. */
INLINE Houses rear_only(Houses houses) { return houses & -houses; }

/* rear_house, in steps that vectorise: the exponent of a float. Negative for an empty set. */
INLINE House rear_house_in_vectors(Houses houses) {
    union {
        float number;
        int32_t bits;
    } rear = {(float)(int32_t)rear_only(houses)};
    return (rear.bits >> 23) - 127;
}

/* The set less its rear house. A loop over a set takes rear_house and then this. */
INLINE Houses drop_rear(Houses houses) { return houses & (houses - 1); }

/* Every house behind this one, with NO_HOUSE; and every house ahead of it, with OFF. */
INLINE Houses houses_behind(House house) { return HOUSE(house) - 1; }
INLINE Houses houses_ahead(House house) { return -HOUSE(house + 1); }

/* Every house ahead of the set's rear one. */
INLINE Houses ahead_of_rear(Houses houses) { return houses ^ -houses; }

/* Every house next to one of the set. */
INLINE Houses neighbours(Houses houses) { return houses << 1 | houses >> 1; }

/* `houses` if the condition holds, else none, without a branch. */
INLINE Houses houses_if(bool condition, Houses houses) { return houses & -(Houses)condition; }

/* `condition ? yes : no`, without a branch. */
INLINE Houses either(bool condition, Houses yes, Houses no) {
    return no ^ houses_if(condition, yes ^ no);
}

/* How many bits of each four are set. Unlike house_count, this vectorises. */
INLINE uint32_t nibble_counts(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    return (bits & 0x33333333) + (bits >> 2 & 0x33333333);
}

/* house_count for a set of at most 15, in steps that vectorise. */
INLINE uint32_t small_count(Houses houses) { return nibble_counts(houses) * 0x11111111 >> 28; }

/* The set less its `count` rear houses, where count is below most_pieces. */
INLINE Houses without_rear(Family family, Houses houses, uint32_t count) {
    for (int dropped = 0; dropped < most_pieces(family) - 1; dropped++)
        houses &= houses - (dropped < (int)count);
    return houses;
}

INLINE Side other_side(Side side) { return (Side)(side ^ 1); }

/* boards[i], read as two words: as one, clang would fill only half of each vector. */
INLINE Board board_at(const Board *boards, size_t i) {
    return (Board){boards[i].mine, boards[i].theirs};
}

INLINE Board board_flipped(Board board) { return (Board){board.theirs, board.mine}; }

/* board_flipped if the condition holds, without a branch. */
INLINE Board board_flipped_if(bool condition, Board board) {
    Houses exchange = houses_if(condition, board.mine ^ board.theirs);
    return (Board){board.mine ^ exchange, board.theirs ^ exchange};
}

/* `count` lost pieces of one side, as Position.captured holds them. */
INLINE uint32_t losses(Side side, uint32_t count) { return either(side, count << 8, count << 4); }

INLINE uint32_t position_captured(Position position, Side side) {
    return either(side, position.captured >> 8, position.captured >> 4) & 15;
}

INLINE TurnState turn_state_of(Position position) { return position.turn | position.captured; }

INLINE Position position_with(Board board, TurnState turn_state) {
    return (Position){board, (Side)(turn_state & 1), turn_state & ~1U};
}

/* The same pieces, with the other side to throw. */
INLINE Position position_flipped(Position position) {
    return (Position){board_flipped(position.board), other_side(position.turn), position.captured};
}

#endif
