//! The functions of engine/base/crypto.h that the page needs, from Zig's standard library.

const Sha256 = @import("std").crypto.hash.sha2.Sha256;

/// crypto_hash_sha256_state. `count` is in bytes.
const State = extern struct { words: [8]u32, count: u64, buffer: [64]u8 };

fn load(state: *const State) Sha256 {
    return .{
        .s = state.words,
        .buf = state.buffer,
        .buf_len = @intCast(state.count % 64),
        .total_len = state.count,
    };
}

fn store(state: *State, hasher: Sha256) c_int {
    state.* = .{ .words = hasher.s, .count = hasher.total_len, .buffer = hasher.buf };
    return 0;
}

export fn crypto_hash_sha256_init(state: *State) c_int {
    return store(state, Sha256.init(.{}));
}

export fn crypto_hash_sha256_update(state: *State, in: [*]const u8, size: u64) c_int {
    var hasher = load(state);
    hasher.update(in[0..@intCast(size)]);
    return store(state, hasher);
}

export fn crypto_hash_sha256_final(state: *State, out: *[32]u8) c_int {
    var hasher = load(state);
    hasher.final(out);
    return 0;
}
