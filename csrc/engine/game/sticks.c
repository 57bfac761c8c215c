#include "sticks.h"

Sticks sticks_from_seed(const uint8_t *seed, size_t size) {
    static const uint8_t LABEL[] = "throw:";
    Sticks sticks;
    crypto_hash_sha256_init(&sticks.prefix);
    crypto_hash_sha256_update(&sticks.prefix, seed, size);
    crypto_hash_sha256_update(&sticks.prefix, LABEL, sizeof LABEL - 1);
    return sticks;
}

Faces sticks_faces(const Sticks *sticks, uint64_t number) {
    uint8_t digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (uint8_t)('0' + number % 10);
        number /= 10;
    } while (number);

    uint8_t hash[SHA256_BYTES];
    crypto_hash_sha256_state state = sticks->prefix;
    crypto_hash_sha256_update(&state, digits + first, sizeof digits - first);
    crypto_hash_sha256_final(&state, hash);
    return hash[0] & ((1U << STICK_COUNT) - 1);
}
