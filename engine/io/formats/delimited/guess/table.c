/* Each likely width, with each line as its header or its first row, is a reading. A reading pays for every line that it
 * skips and for every row that is unlike the others, and gains by how much its header looks like one. */
#include "engine/io/formats/delimited/guess/table.h"

#include "engine/io/formats/delimited/likeness/header_signs.h"

#include <math.h>

enum { WIDTHS_TRIED = 3, DEEP_HEADER = 60, MOST_VOTES = 4 };

static const double SKIPPED_REMARK = 0.1, SKIPPED_APART = 0.3, SKIPPED_DOUBT = 0.5, ODD_ROW = 0.4, MISFIT = 0.6,
                    REJECT = 1;

static double cost_as_row(const mw_profile *profile, const mw_line *line, mw_likeness likeness)
{
    if (likeness == MW_UNLIKE_A_ROW && mw_is_marked_as_comment(line))
        return SKIPPED_REMARK;
    if (likeness == MW_UNLIKE_A_ROW && line->filled <= profile->width && mw_may_be_remark(profile, line))
        return ODD_ROW;
    if (line->count != profile->width)
        return likeness == MW_LIKE_A_ROW ? MISFIT : REJECT;
    return likeness == MW_LIKE_A_ROW ? 0 : ODD_ROW;
}

/* Skipping a line as a title costs more if it could be a whole header, with rows right below it. */
static double cost_as_title(const mw_profile *profile, const mw_line *line, mw_likeness likeness, double strength)
{
    if (likeness == MW_UNLIKE_A_ROW)
        return SKIPPED_REMARK;
    bool is_whole = mw_compare_line(profile, line).holes <= 1 && (line->filled > 1 || profile->width == 1);
    return SKIPPED_DOUBT + (is_whole ? MW_MAX(strength, 0) : 0);
}

static void offer(mw_table *table, mw_reading reading)
{
    if (!reading.has_header && reading.cost < table->headerless.cost)
        table->headerless = reading;
    if (reading.cost < table->best.cost) {
        table->next_best = table->best;
        table->best = reading;
    } else if (reading.cost < table->next_best.cost) {
        table->next_best = reading;
    }
}

static mw_table weigh_width(mw_arena *arena, const mw_lines *all, const mw_csv_settings *settings, size_t width)
{
    const mw_line *lines = all->items;
    const mw_reading none = {.cost = INFINITY};
    mw_table table = {mw_profile_of(arena, lines, all->count, width), none, none, none, none, 0};
    const mw_profile *profile = &table.profile;
    const bool is_firm = settings->is_firm[MW_KEY_HEADER] || settings->is_firm[MW_KEY_HEADER_ROWS];
    mw_likeness *likeness = MW_NEW_ARRAY(arena, mw_likeness, all->count);
    double above = 0, below = 0, above_gap = 0; /* the last is what those above cost if a gap follows them */
    size_t rows_end = 0;
    for (size_t i = 0; i < all->count; i++) {
        likeness[i] = mw_row_likeness(profile, &lines[i]);
        rows_end = likeness[i] == MW_UNLIKE_A_ROW ? rows_end : i + 1;
        below += cost_as_row(profile, &lines[i], likeness[i]);
    }
    const size_t first_row = mw_first_row_among(profile, lines, all->count, false);
    const size_t title = mw_count_title_lines(profile, lines, all->count);
    for (size_t i = 0; i < (settings->is_firm[MW_KEY_SKIP] ? 1 : all->count); i++) {
        above = lines[i].follows_gap ? MW_MIN(above, above_gap) : above;
        /* Some lines are rows only together with those below them, so it matters where a reading starts. */
        bool is_far = i > first_row + MW_LONGEST_ROW_PATTERN;
        size_t row = is_far || i > DEEP_HEADER ? MW_MIN(first_row, i)
                                               : mw_first_row_among(profile, lines, i, !lines[i].follows_gap);
        bool is_barred = row < i;
        bool is_comment = likeness[i] == MW_UNLIKE_A_ROW && mw_is_marked_as_comment(&lines[i]) &&
                          !settings->is_firm[MW_KEY_SKIP] && i + 1 < all->count;
        if ((i == title || (i < title && likeness[i] == MW_UNLIKE_A_ROW)) && !is_comment &&
            !(is_firm && settings->has_header))
            offer(&table, (mw_reading){.first = i, .cost = above + below});
        below -= cost_as_row(profile, &lines[i], likeness[i]);
        double strength = mw_header_strength(profile, &lines[i], all->count - i, is_firm);
        if (!is_barred && !is_firm && likeness[i] == MW_LIKE_A_ROW)
            strength -= mw_recurrence(&lines[i], all->count - i);
        if (i >= rows_end && rows_end) /* it heads nothing, and has the rows above it */
            strength = MW_MIN(strength, 0);
        mw_reading reading = {i, true, strength, above + below - strength};
        if (settings->has_header && !is_barred) {
            offer(&table, reading);
        } else if (settings->has_header && reading.cost < table.barred.cost) {
            table.barred = reading;
            table.barring_row = row;
        }
        above += cost_as_title(profile, &lines[i], likeness[i], strength);
        above_gap += likeness[i] == MW_UNLIKE_A_ROW ? SKIPPED_REMARK : SKIPPED_APART;
    }
    return table;
}

/* Lines with more cells have more votes, so that a long title does not outvote a short table. */
mw_width_votes mw_vote_on_width(mw_arena *arena, const mw_lines *lines)
{
    mw_width_votes votes = {0};
    MW_EACH (line, lines)
        votes.widest = MW_MAX(votes.widest, line->count);
    votes.by_width = MW_NEW_ARRAY(arena, size_t, votes.widest + 1);
    MW_EACH (line, lines)
        votes.by_width[line->count] += mw_is_marked_as_comment(line) ? 1 : 1 + MW_MIN(line->filled, MOST_VOTES) * 2;
    return votes;
}

size_t mw_take_likeliest_width(mw_width_votes *votes)
{
    size_t best = 0, *counts = votes->by_width;
    for (size_t width = 1; width <= votes->widest; width++)
        best = counts[width] && counts[width] >= counts[best] ? width : best;
    counts[best] = 0;
    return best;
}

mw_table mw_find_table(mw_arena *arena, const mw_lines *lines, const mw_csv_settings *settings)
{
    mw_width_votes votes = mw_vote_on_width(arena, lines);
    /* One column is the reading of a delimiter that splits no line, unless there is no other to try. */
    MW_EACH (line, lines)
        if (line->reach > 1 && !settings->dialect.delimiter.size)
            votes.by_width[1] = 0;
    mw_table best = weigh_width(arena, lines, settings, mw_take_likeliest_width(&votes));
    for (size_t tried = 1, width; tried < WIDTHS_TRIED && (width = mw_take_likeliest_width(&votes)); tried++) {
        mw_table table = weigh_width(arena, lines, settings, width), loser = table;
        if (table.best.cost < best.best.cost) {
            loser = best;
            best = table;
        }
        if (loser.best.first != best.best.first || loser.best.has_header != best.best.has_header)
            offer(&best, loser.best);
        if (loser.barred.cost < best.barred.cost) {
            best.barred = loser.barred;
            best.barring_row = loser.barring_row;
        }
    }
    return best;
}
