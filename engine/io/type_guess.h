/* Finds the narrowest type that holds every value of a column of text, and changes none. */
#pragma once

#include "engine/model/document.h"
#include "engine/value/field.h"

typedef struct mw_guesser mw_guesser;

/* Zeroed, it has seen no value. */
typedef struct mw_column_guess {
    uint64_t styles_out, formats_out; /* a bit for each spelling of numbers, and of dates, that is ruled out */
    uint64_t fractional;              /* the spellings in which some value has a fraction */
    uint64_t values, figures;         /* those that are not blank, and those that look like a number or a date */
    char oddity[32];                  /* the first that does not, if it came while a type was still possible */
    bool has_time, has_point, is_past_integers;
    bool is_never_number, is_never_date; /* not even for a port whose type is declared */
} mw_column_guess;

typedef struct mw_guessed_type {
    mw_type type;
    const char *format;           /* of dates, or NULL */
    char decimal_mark, thousands; /* where the port needs its own; or 0 */
    const char *doubt;            /* for a string that could be more with a setting, a sentence that names it */
} mw_guessed_type;

/* `node` is the source, whose decimal-mark and thousands, if it has any, are the only ones tried; or NULL. When
 * `comma_splits`, a comma within a value may be that of a list, and is not taken for a decimal mark. */
mw_guesser *mw_guesser_new(mw_arena *arena, const mw_element *node, bool comma_splits);
/* `text` is valid UTF-8 and not the NULL marker. */
void mw_guess_from(const mw_guesser *guesser, mw_column_guess *column, mw_str text);
/* A type for each column. They are settled together, since one column can show what the marks of another mean. */
mw_guessed_type *mw_guessed_types(mw_arena *arena, const mw_guesser *guesser, const mw_column_guess *columns,
                                  size_t count);
/* Sets a source <port>'s type, format and marks as a guess, and describes it by the doubt unless it has a description.
 */
void mw_set_guessed_type(mw_document *document, mw_element *port, const mw_guessed_type *guessed);
/* The key of the setting that a doubt is about. NULL for any other text. */
const char *mw_doubt_setting(const char *text);
/* A target's <port> takes no type, which would convert its values: only the spelling, where that suits the type `fed`.
 */
void mw_suit_target_port(mw_document *document, mw_element *port, const mw_guessed_type *guessed, mw_type fed);
/* Makes a field read as a port of the source would with this type. */
void mw_set_guessed_field(const mw_guesser *guesser, const mw_guessed_type *guessed, mw_field *field);
