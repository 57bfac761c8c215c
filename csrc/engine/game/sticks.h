/* Four two-sided sticks, and the throws that a seed gives. These may never change. */
#ifndef SENET_STICKS_H
#define SENET_STICKS_H

#include "engine/base/crypto.h"
#include "engine/base/types.h"

enum { STICK_COUNT = 4, MAX_SEED_SIZE = 1 << 20 };

/* Bit i is set if stick i shows its light face. */
typedef unsigned Faces;

/* Bit r is set if a roll of r earns another throw under the classic rules. */
enum { EXTRA_THROW_ROLLS = 1 << 1 | 1 << 4 | 1 << 5 };

/* A throw is the number of light faces, 0 to 4. These two give its classic worth; rules.h has any
 * dice. */
INLINE Roll roll_of_throw(int light_faces) { return light_faces ? light_faces : 5; }

INLINE Roll roll_of_faces(Faces faces) { return roll_of_throw((int)nibble_counts(faces)); }

/* A seed, hashed as far as all its throws agree, so that a long one costs no more than a short. */
typedef struct {
    crypto_hash_sha256_state prefix;
} Sticks;

Sticks sticks_from_seed(const uint8_t *seed, size_t size);

/* The low four bits of SHA-256(seed + "throw:" + number in decimal), as in Game::Senet::Sticks. */
Faces sticks_faces(const Sticks *sticks, uint64_t number);

#endif
