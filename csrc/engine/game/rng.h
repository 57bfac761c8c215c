/* The fast randomness behind matches, batches and Agents. None of it may ever change. */
#ifndef SENET_RNG_H
#define SENET_RNG_H

#include <string.h>

#include "sticks.h"

/* The first half of SHA-256(seed + label). */
typedef struct {
    uint8_t bytes[16];
} Key;

Key key_from_seed(const uint8_t *seed, size_t size, const char *label);

/* Which stream, and how far it has been read. A stream is ChaCha20 under the key padded with
 * zeros, with the game's number as nonce and the lane in the upper half of the block counter. Its
 * first 8 bytes are the game's luck; then each 4 bits, low ones first, are the faces of a throw. */
typedef struct {
    Key key;
    uint64_t game;
    uint32_t lane;
    uint32_t throws;
} StreamPlace;

enum { LUCK_NIBBLES = 16, BLOCK_NIBBLES = 2 * CHACHA20_BLOCK_BYTES };

typedef struct {
    StreamPlace place;
    uint8_t block[CHACHA20_BLOCK_BYTES];
} Stream;

/* Opens the stream at `place`, and returns the game's luck. */
uint64_t stream_open(Stream *stream, StreamPlace place);

/* Goes back to `place` if its throw is in the block at hand, which is far quicker than opening. */
bool stream_rewind(Stream *stream, StreamPlace place);

/* Loads the block that holds the next throw. */
void stream_refill(Stream *stream);

/* Moves on by `count` throws, all in one block, and returns the first one's place in it. */
INLINE uint32_t stream_advance(Stream *stream, uint32_t count) {
    uint32_t nibble = (stream->place.throws + LUCK_NIBBLES) % BLOCK_NIBBLES;
    if (UNLIKELY(nibble == 0)) stream_refill(stream);
    stream->place.throws += count;
    return nibble;
}

INLINE Faces stream_faces(Stream *stream) {
    uint32_t nibble = stream_advance(stream, 1);
    return stream->block[nibble / 2] >> nibble % 2 * 4 & 15;
}

enum { WORD_THROWS = 16 };

/* The faces of the next `count` throws, 8 or 16, of a stream that is only ever read so many at a
 * time. */
INLINE uint64_t stream_take(Stream *stream, uint32_t count) {
    uint64_t faces = 0;
    memcpy(&faces, stream->block + stream_advance(stream, count) / 2, count / 2);
    return faces;
}

/* Random words are SplitMix64 (Steele, Lea and Flood): a counter in these steps, scrambled. */
#define LUCK_STEP UINT64_C(0x9E3779B97F4A7C15)

INLINE uint64_t scramble(uint64_t word) {
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

/* 0 to count - 1, evenly, from the upper half of a random word. */
INLINE uint32_t random_below(uint64_t word, uint32_t count) {
    return (uint32_t)((word >> 32) * count >> 32);
}

/* Eight bytes as a little-endian number. */
uint64_t word_from_bytes(const uint8_t *bytes);

#endif
