// What the unit tests share: cmocka, with the headers that it needs before it, and seeded numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// A test between its file's `set_up` and `tear_down`.
#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

// Any seed will do, and gives the same numbers on every machine.
static inline uint32_t random_below(uint64_t *seed, size_t bound) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*seed >> 33) % bound);
}
