/* The little of libsodium that we call. Many machines have the library but not its headers, so the
 * prototypes stand here; they have been stable since libsodium 1.0.4. */
#ifndef SENET_CRYPTO_H
#define SENET_CRYPTO_H

#include <stddef.h>
#include <stdint.h>

enum { SHA256_BYTES = 32, CHACHA20_BLOCK_BYTES = 64 };

typedef struct {
    uint32_t state[8];
    uint64_t count;
    uint8_t buffer[64];
} crypto_hash_sha256_state;

/* Has failed only if the result is negative. */
int sodium_init(void);

void randombytes_buf(void *out, size_t size);

int crypto_hash_sha256_init(crypto_hash_sha256_state *state);
int crypto_hash_sha256_update(crypto_hash_sha256_state *state, const unsigned char *in,
                              unsigned long long size);
int crypto_hash_sha256_final(crypto_hash_sha256_state *state, unsigned char *out);

int crypto_stream_chacha20_xor_ic(unsigned char *out, const unsigned char *in,
                                  unsigned long long size, const unsigned char *nonce,
                                  uint64_t first_block, const unsigned char *key);

#endif
