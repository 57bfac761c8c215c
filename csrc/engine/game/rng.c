#include "rng.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "senet needs a little-endian processor");

Key key_from_seed(const uint8_t *seed, size_t size, const char *label) {
    uint8_t hash[SHA256_BYTES];
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, seed, size);
    crypto_hash_sha256_update(&state, (const uint8_t *)label, strlen(label));
    crypto_hash_sha256_final(&state, hash);
    Key key;
    memcpy(key.bytes, hash, sizeof key.bytes);
    return key;
}

uint64_t word_from_bytes(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void load_block(Stream *stream, uint32_t block) {
    static const uint8_t ZEROS[CHACHA20_BLOCK_BYTES];
    const StreamPlace *place = &stream->place;
    uint8_t key[SHA256_BYTES] = {0};
    memcpy(key, place->key.bytes, sizeof place->key.bytes);
    crypto_stream_chacha20_xor_ic(stream->block, ZEROS, sizeof ZEROS, (const uint8_t *)&place->game,
                                  (uint64_t)place->lane << 32 | block, key);
}

void stream_refill(Stream *stream) {
    load_block(stream, (stream->place.throws + LUCK_NIBBLES) / BLOCK_NIBBLES);
}

uint64_t stream_open(Stream *stream, StreamPlace place) {
    stream->place = place;
    load_block(stream, 0);
    uint64_t luck = word_from_bytes(stream->block);
    if (place.throws + LUCK_NIBBLES > BLOCK_NIBBLES) stream_refill(stream);
    return luck;
}

bool stream_rewind(Stream *stream, StreamPlace place) {
    StreamPlace now = stream->place;
    if (now.throws <= place.throws || now.game != place.game || now.lane != place.lane ||
        memcmp(&now.key, &place.key, sizeof now.key) != 0 ||
        (now.throws - 1 + LUCK_NIBBLES) / BLOCK_NIBBLES !=
            (place.throws + LUCK_NIBBLES) / BLOCK_NIBBLES)
        return false;
    stream->place = place;
    return true;
}
