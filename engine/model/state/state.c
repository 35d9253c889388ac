/* The file is a heading, "owner FILE" and "mapping NAME", a line "KIND NAME=VALUE" for each entry, and "end", which
 * shows that it is whole. Format 1 has no owner or mapping. */
#include "engine/model/state/state.h"

#include "engine/base/file.h"
#include "engine/base/line_file.h"
#include "engine/base/text_file.h"

#include <errno.h>
#include <unistd.h>

enum { VERSION = 2 };

mw_state *mw_state_new(mw_arena *arena)
{
    mw_state *state = MW_NEW(arena, mw_state);
    state->arena = arena;
    return state;
}

static void add_entry(mw_state *state, const char *kind, const char *name, const char *value)
{
    mw_arena *arena = state->arena;
    mw_state_entry entry = {mw_strdup(arena, kind), mw_strdup(arena, name), mw_strdup(arena, value)};
    mw_name_index_add(arena, &state->names, entry.name, state->entries.count);
    MW_PUSH(arena, &state->entries, entry);
}

void mw_state_reindex(mw_state *state)
{
    state->names = (mw_name_index){0};
    for (size_t i = 0; i < state->entries.count; i++)
        mw_name_index_add(state->arena, &state->names, state->entries.items[i].name, i);
}

static bool parse_line(mw_state *state, mw_str line)
{
    mw_arena *arena = state->arena;
    const char *kind = mw_str_copy(arena, mw_line_take_field(&line, ' '));
    if (strcmp(kind, "owner") == 0) {
        state->owner = line.size ? mw_line_unescape(arena, line) : NULL;
    } else if (strcmp(kind, "mapping") == 0) {
        state->mapping = mw_line_unescape(arena, line);
    } else if (memchr(line.data, '=', line.size)) {
        const char *name = mw_line_unescape(arena, mw_line_take_field(&line, '='));
        add_entry(state, kind, name, mw_line_unescape(arena, line));
    } else {
        return false;
    }
    return true;
}

static mw_status parse(mw_state *state, mw_str text, const char *path, mw_error *error)
{
    mw_str line;
    long version = mw_line_take(&text, &line) ? mw_line_heading_version(line, "state") : 0;
    if (version > VERSION)
        return mw_fail(error, "%s has format %ld, which is newer than this program's %d", path, version, VERSION);
    size_t number = version ? 2 : 1;
    for (; version && mw_line_take(&text, &line); number++) {
        if (mw_str_equal(line, mw_str_of("end")) && !mw_str_trim(text).size)
            return MW_OK;
        if (line.size && !parse_line(state, line))
            break;
    }
    return mw_fail(error, "the saved state %s is damaged at line %zu; restore it, or remove it to start afresh", path,
                   number);
}

mw_state *mw_state_load(mw_arena *arena, const char *path)
{
    if (access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG))
        return NULL;
    mw_state *state = mw_state_new(arena);
    mw_buf text = {0};
    mw_error error;
    mw_status status = mw_text_file_read(path, MW_MOST_STATE_BYTES, &text, &error);
    mw_buf_add_byte(&text, '\n');
    if (status != MW_OK || parse(state, mw_buf_str(&text), path, &error) != MW_OK) {
        state->damage = mw_strdup(arena, error.text);
        state->entries.count = 0;
        mw_state_reindex(state);
    }
    mw_buf_free(&text);
    return state;
}

mw_state *mw_state_copy(mw_arena *arena, const mw_state *state)
{
    mw_state *copy = mw_state_new(arena);
    copy->owner = mw_strdup(arena, state->owner);
    copy->mapping = mw_strdup(arena, state->mapping);
    copy->damage = mw_strdup(arena, state->damage);
    MW_EACH (kept, &state->entries)
        add_entry(copy, kept->kind, kept->name, kept->value);
    return copy;
}

static mw_state_entry *find(const mw_state *state, const char *kind, const char *name)
{
    size_t at;
    if (!mw_name_index_find(&state->names, mw_str_of(name), &at))
        return NULL;
    for (; at < state->entries.count; at++) { /* a variable and a sequence may share a name */
        mw_state_entry *kept = &state->entries.items[at];
        if (strcmp(kept->kind, kind) == 0 && mw_name_equal(kept->name, name))
            return kept;
    }
    return NULL;
}

const char *mw_state_get(const mw_state *state, const char *kind, const char *name)
{
    const mw_state_entry *kept = find(state, kind, name);
    return kept ? kept->value : NULL;
}

void mw_state_set(mw_state *state, const char *kind, const char *name, const char *value)
{
    mw_state_entry *kept = find(state, kind, name);
    if (kept && strcmp(kept->value, value) == 0)
        return;
    state->is_changed = true;
    if (kept)
        kept->value = mw_strdup(state->arena, value);
    else
        add_entry(state, kind, name, value);
}

bool mw_state_equal(const mw_state *a, const mw_state *b)
{
    MW_EACH (kept, &a->entries) {
        const char *other = mw_state_get(b, kept->kind, kept->name);
        if (!other || strcmp(other, mw_state_get(a, kept->kind, kept->name)) != 0)
            return false;
    }
    return a->entries.count == b->entries.count;
}

void mw_state_write(const mw_state *state, mw_buf *out)
{
    mw_line_add_heading(out, "state", VERSION);
    mw_buf_add_text(out, "owner ");
    mw_line_add_escaped(out, state->owner);
    mw_buf_add_text(out, "\nmapping ");
    mw_line_add_escaped(out, state->mapping);
    mw_buf_add_byte(out, '\n');
    MW_EACH (kept, &state->entries) {
        mw_buf_printf(out, "%s ", kept->kind);
        mw_line_add_escaped(out, kept->name);
        mw_buf_add_byte(out, '=');
        mw_line_add_escaped(out, kept->value);
        mw_buf_add_byte(out, '\n');
    }
    mw_buf_add_text(out, "end\n");
}
