/* COBOL's PICTURE and USAGE: how many bytes a field takes, and the number that they hold. */
#pragma once

#include "engine/value/numbers/numeral.h"

/* In the order of the choices of `usage` and `sign`. */
typedef enum mw_usage { MW_USAGE_DISPLAY, MW_USAGE_PACKED, MW_USAGE_BINARY, MW_USAGE_FLOAT, MW_USAGE_DOUBLE } mw_usage;
typedef enum mw_sign { MW_SIGN_TRAILING, MW_SIGN_LEADING, MW_SIGN_AFTER, MW_SIGN_BEFORE } mw_sign;

typedef struct mw_picture {
    mw_usage usage;
    mw_sign sign;
    size_t width;
    size_t digits;      /* that are stored */
    int scale;          /* below 0 after trailing Ps */
    const char *edited; /* the picture of an edited number whose point is implied, as ZZ9V99; or NULL */
    bool is_number, is_signed;
} mw_picture;

/* Set `usage` and `sign` first. `text` may be NULL for floating point, and must outlive the picture. */
mw_status mw_picture_parse(const char *text, mw_picture *picture, mw_error *error);
/* The plain spelling of the number in picture->width bytes, with its leading zeros; false when they hold none. */
bool mw_picture_decode(const mw_picture *picture, const unsigned char *bytes, bool is_ebcdic, mw_arena *arena,
                       mw_str *text);
/* The reverse, for a number that is rounded to the picture's scale. `of_ascii` has the code page's bytes. False when it
 * does not fit. */
bool mw_picture_encode(const mw_picture *picture, mw_numeral number, const unsigned char *of_ascii,
                       unsigned char *bytes);

/* Steps through an edited picture, a byte at a time. */
typedef struct mw_edited_walk {
    const char *at;
    size_t left; /* of this symbol */
    char symbol;
    bool is_digit;
    unsigned seen_floating; /* a bit for each of + - $ */
} mw_edited_walk;

/* Set `at` to the picture, and zero the rest. False at its end. */
bool mw_next_edited_symbol(mw_edited_walk *walk);
