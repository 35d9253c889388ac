/* What is known of a computed value: the limits of its function, and how it moves with its argument. All of it speaks
 * of rows on which the function succeeds. Any other row is rejected, or does not need the value. */
#pragma once

#include "engine/analysis/proof/meaning/meaning.h"

enum { MW_MOST_APPLIED_CASES = 16, MW_MOST_APPLIED_OPERANDS = 8 };

typedef struct mw_derivation {
    const mw_expr *expr;      /* the function, operator or conversion; or NULL */
    const mw_step *step;      /* instead, the step whose port takes the one operand */
    const mw_cases *operands; /* NULL where they are not read, as an aggregate's are not */
    size_t subject;           /* the operand that `from` is a case of */
    mw_case from;             /* has an unknown if the value depends on that alone */
    mw_cases outcomes;        /* of a port that takes several cases: those, as they are stored */
} mw_derivation;

/* Whether to look into a function or a link. A long chain of ports would otherwise take a large stack. */
static inline bool mw_can_look_deeper(const mw_reader *reader)
{
    enum { MAX_DEPTH = 200 };
    return reader->depth < MAX_DEPTH && mw_can_afford_relations(reader->logic);
}

/* Whether the function or operator is among these, as in "MOD %". */
bool mw_is_one_of(const mw_expr *expr, const char *names);
/* NULL when it is left out, may vary or is NULL. */
const mw_value *mw_fixed_argument(const mw_expr *expr, size_t index);
bool mw_has_open_type(const mw_cases *cases);
/* It is a date now, but would be a datetime if a parameter gave it another format or part. */
bool mw_may_gain_time(const mw_slot_origin *origins, const mw_expr *expr);

/* unknowns.c */

const mw_cases *mw_recall_cases(const mw_reader *reader, const char *key);
mw_cases mw_remember_cases(mw_reader *reader, const char *key, mw_cases cases);
/* As mw_read_opaque, for a part of which something is known. */
mw_cases mw_read_result(mw_reader *reader, const mw_expr *expr, const mw_derivation *derivation, bool may_be_null);
/* The same function of the same unknown gives the same unknown. */
mw_unknown *mw_read_image(mw_reader *reader, const mw_derivation *derivation, mw_datatype type, bool may_be_null);

/* operations.c */

/* Whether mw_apply can work it out, with this operand as the subject. */
bool mw_can_apply(const mw_expr *expr, size_t subject);
/* Runs the real evaluator with `value` as the subject. False when that fails. */
bool mw_apply(mw_reader *reader, const mw_derivation *derivation, const mw_value *value, mw_value *result);
/* Applies it to each case of its subject. `may_be_null`: even where the subject is not. */
mw_cases mw_apply_to_cases(mw_reader *reader, const mw_derivation *derivation, mw_datatype type, bool may_be_null);

/* trends.c */

typedef struct mw_trend {
    int direction;   /* as the argument grows, the result never falls (1) or never rises (-1); or 0 */
    bool turns;      /* below zero the direction is the other one */
    bool keeps_sign; /* the result is zero, or has the argument's sign */
    bool is_prefix;  /* the result is a start of the argument */
    unsigned drift;  /* the orders that the result can have with the argument, or 0 */
} mw_trend;

/* The unknown's derivation has a `from`. */
mw_trend mw_trend_of(const mw_unknown *unknown);
/* Of a call of DATE_DIFF. Counted in months, the first of February comes before the last of January. */
bool mw_counts_days_or_less(const mw_expr *expr);

/* limits.c and text_limits.c */

/* Adds the cuts at which mw_why_impossible changes its answer. */
void mw_hint_limits(mw_reader *reader, mw_unknown *unknown);
/* Why the function gives none of the values that the point stands for, or NULL. */
const char *mw_why_impossible(mw_reader *reader, const mw_unknown *unknown, const mw_point *point);
const char *mw_why_not_text(mw_reader *reader, const mw_unknown *unknown, const mw_point *point);
/* Why the text never has `part` in it, or NULL. */
const char *mw_why_not_inside(mw_reader *reader, const mw_cases *text, mw_str part);

/* In characters. `most` may be MW_MAX_TEXT_SIZE, for no limit. */
typedef struct mw_lengths {
    size_t least, most;
} mw_lengths;

mw_lengths mw_lengths_of(mw_reader *reader, const mw_cases *cases);

/* date_text.c */

/* Of a call that writes a date in a fixed format; otherwise NULL. */
const mw_date_format *mw_format_written_by(const mw_expr *expr);
/* The format in which the text was written, if it is a date's and no port has cut it; or NULL. */
const mw_date_format *mw_format_behind(const mw_unknown *text);
mw_lengths mw_format_lengths(const mw_date_format *format);
/* False unless the format is one number with a range of its own, as MM is. */
bool mw_format_range(const mw_date_format *format, int *least, int *most);
/* A later date is never written as text that sorts earlier. */
bool mw_format_sorts(const mw_date_format *format);
/* Why no date's text has this after its first `skipped` characters, or NULL. */
const char *mw_why_not_date(mw_arena *arena, const mw_date_format *format, size_t skipped, mw_str text,
                            bool ignores_case);

/* calendar.c, sums.c, text_relations.c and orders.c */

void mw_relate_months_and_days(mw_reader *reader);
/* Adds the facts that tie a sum, difference, product or quotient to both its operands. */
void mw_relate_sums(mw_reader *reader);
/* Adds the facts that tie functions of one text to one another. */
void mw_relate_texts(mw_reader *reader);
/* Adds the facts that tie comparisons of two unknowns to one another, and to those with constants. */
void mw_relate_orders(mw_reader *reader);
