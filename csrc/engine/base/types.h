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
    BEAUTY = 26,
    WATER = 27,
    LAST_HOUSE = 30,
    OFF = 31,
};

enum { MAX_PIECES = 7, MAX_ROLL = 5 };

/* 1 to 30, or NO_HOUSE or OFF where a contract allows them. */
typedef int House;

/* A set of houses: bit h is house h. */
typedef uint32_t Houses;

/* The worth of a throw in houses, 1 to 5. */
typedef int Roll;
enum { NO_ROLL = 0 };

typedef enum { LIGHT, DARK, NOBODY } Side;

/* The pieces as the side to throw sees them. */
typedef struct {
    Houses mine, theirs;
} Board;

/* A won game has the winner to throw, so it is over exactly when board.mine is empty. */
typedef struct {
    Board board;
    Side turn;
} Position;

#define HOUSE(house) ((Houses)1 << (house))

/* Houses `first` to `last`, both included. */
#define HOUSE_RANGE(first, last) ((Houses)(((uint64_t)2 << (last)) - ((uint64_t)1 << (first))))

/* Every house on which a piece can stay. */
#define DRY_HOUSES (HOUSE_RANGE(1, LAST_HOUSE) & ~HOUSE(WATER))

INLINE int house_count(Houses houses) { return __builtin_popcount(houses); }

/* These two take a set that is not empty. */
INLINE House rear_house(Houses houses) { return __builtin_ctz(houses); }
INLINE House front_house(Houses houses) { return 31 - __builtin_clz(houses); }

/* The set's rear house alone; empty for an empty set. */
INLINE Houses rear_only(Houses houses) { return houses & -houses; }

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

/* How many bits of each four are set. Unlike house_count, this vectorises. */
INLINE uint32_t nibble_counts(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    return (bits & 0x33333333) + (bits >> 2 & 0x33333333);
}

/* house_count for a set of at most 15, in steps that vectorise. */
INLINE uint32_t small_count(Houses houses) { return nibble_counts(houses) * 0x11111111 >> 28; }

/* The set less its `count` rear houses, where count is below MAX_PIECES. */
INLINE Houses without_rear(Houses houses, uint32_t count) {
    for (int dropped = 0; dropped < MAX_PIECES - 1; dropped++)
        houses &= houses - (dropped < (int)count);
    return houses;
}

INLINE Side other_side(Side side) { return (Side)(side ^ 1); }

INLINE Board board_flipped(Board board) { return (Board){board.theirs, board.mine}; }

/* board_flipped if the condition holds, without a branch. */
INLINE Board board_flipped_if(bool condition, Board board) {
    Houses exchange = houses_if(condition, board.mine ^ board.theirs);
    return (Board){board.mine ^ exchange, board.theirs ^ exchange};
}

#endif
