// Every byte of every exchange passes through here, so all stems are sought at once, by the shift-and method.
//
// Each stem has four bits of one integer, a bit for each of its letters. A bit of the state is set while the
// text so far ends in that stem up to that letter. So a byte shifts the state by one, and keeps only the bits
// of the places where that byte stands. A stem has been found when its last bit is set.
#include "secrets/stems.h"

// A word that is added to names.c needs one of these in it. Spaces in front fill up a shorter stem.
#define EACH_STEM(ROW, byte)          \
    ROW(byte, 0, 'p', 'a', 's', 's')  \
    ROW(byte, 1, 's', 'e', 'c', 'r')  \
    ROW(byte, 2, 't', 'o', 'k', 'e')  \
    ROW(byte, 3, 'c', 'r', 'e', 'd')  \
    ROW(byte, 4, 's', 'e', 's', 's')  \
    ROW(byte, 5, 'a', 'u', 't', 'h')  \
    ROW(byte, 6, 'c', 'o', 'o', 'k')  \
    ROW(byte, 7, ' ', 'k', 'e', 'y')  \
    ROW(byte, 8, ' ', 's', 'i', 'g')  \
    ROW(byte, 9, ' ', 'j', 'w', 't')  \
    ROW(byte, 10, ' ', 'p', 'a', 't') \
    ROW(byte, 11, ' ', 'o', 't', 'p') \
    ROW(byte, 12, ' ', ' ', 'p', 'w')

#define PLACES_IN_STEM(byte, stem, first, second, third, fourth)                              \
    | (uint64_t)(((first) == (byte)) | ((second) == (byte)) << 1 | ((third) == (byte)) << 2 | \
                 ((fourth) == (byte)) << 3)                                                   \
            << 4 * (stem)
#define PLACES(byte) (0 EACH_STEM(PLACES_IN_STEM, byte))
#define LETTER(lower) [lower] = PLACES(lower), [(lower) - 'a' + 'A'] = PLACES(lower)

static const uint64_t places_of_byte[256] = {
    LETTER('a'), LETTER('b'), LETTER('c'), LETTER('d'), LETTER('e'), LETTER('f'), LETTER('g'),
    LETTER('h'), LETTER('i'), LETTER('j'), LETTER('k'), LETTER('l'), LETTER('m'), LETTER('n'),
    LETTER('o'), LETTER('p'), LETTER('q'), LETTER('r'), LETTER('s'), LETTER('t'), LETTER('u'),
    LETTER('v'), LETTER('w'), LETTER('x'), LETTER('y'), LETTER('z'),
};

#define FIRST_LETTERS (UINT64_C(0x1111111111111111) | PLACES(' ') << 1)
#define LAST_LETTERS UINT64_C(0x8888888888888888)

bool text_has_sensitive_stem(Text text) {
    uint64_t state = 0;
#pragma GCC unroll 4
    for (size_t index = 0; index < text.length; index++) {
        state = (state << 1 | FIRST_LETTERS) & places_of_byte[(unsigned char)text.bytes[index]];
        if (state & LAST_LETTERS)
            return true;
    }
    return false;
}
