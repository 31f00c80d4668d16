/* Reads bits from the lowest of the first byte up, as compressed textures store them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Past its end it gives zeros, so a decoder need only ask now and then whether it has failed. */
typedef struct bit_reader {
    const uint8_t *bytes;
    size_t size;
    size_t at; /* in bits */
    bool invalid;
} bit_reader;

/* Up to 31 bits. */
static inline uint32_t bits_peek(const bit_reader *bits, uint32_t count)
{
    size_t byte = bits->at / 8;
    uint64_t word = 0;
    if (byte + sizeof word <= bits->size)
        memcpy(&word, bits->bytes + byte, sizeof word);
    else
        for (size_t i = bits->size; i > byte; i--)
            word = word << 8 | bits->bytes[i - 1];
    return (uint32_t)(word >> bits->at % 8) & ((1u << count) - 1);
}

static inline uint32_t bits_take(bit_reader *bits, uint32_t count)
{
    uint32_t value = bits_peek(bits, count);
    bits->at += count;
    return value;
}

static inline bool bits_failed(const bit_reader *bits)
{
    return bits->invalid || bits->at > 8 * bits->size;
}
