#include "engine/model/parameters/connection_file.h"

#include "engine/base/file.h"
#include "engine/base/line_file.h"
#include "engine/base/password.h"
#include "engine/base/text_file.h"
#include "engine/base/user_folders.h"
#include "engine/base/utf8.h"

#include <ctype.h>

enum { MOST_BYTES = 1 << 20 };

typedef struct reader {
    mw_arena *arena;
    mw_connection_file *file;
    size_t line;
    bool has_headings;
} reader;

bool mw_is_connection_name(const char *text)
{
    for (mw_str rest = mw_str_of(text); rest.size;) {
        int32_t character = mw_utf8_take(&rest);
        if (character != '.' && character != '-' && !mw_name_continues_with(character))
            return false;
    }
    return *text;
}

static bool starts_comment(char byte)
{
    return byte == '#' || byte == ';';
}

static mw_status unquote(mw_arena *arena, const char **value, mw_error *error)
{
    const char *text = *value;
    for (const char *end = text; (end = strchr(end + 1, *text));) {
        char next = end[1 + strspn(end + 1, " \t")];
        if (!next || (starts_comment(next) && (*text == '"' || end[1] != ';'))) {
            *value = mw_str_copy(arena, mw_str_trim((mw_str){text + 1, (size_t)(end - text) - 1}));
            return MW_OK;
        }
    }
    return mw_fail(error, "the connection starts with a quote, but does not end with one");
}

/* ODBC puts semicolons between its settings, and a setting in quotes or braces may hold either mark. */
static mw_status drop_comment(mw_arena *arena, const char **value, mw_error *error)
{
    const char *text = *value;
    bool is_odbc = mw_text_after(text, "odbc:");
    for (const char *at = text; *at; at++) {
        const char *closer = *at == '=' && (at[1] == '\'' || at[1] == '{') ? strpbrk(at + 2, "'}") : NULL;
        at = closer ?: at;
        if (!isspace((unsigned char)*at) || !starts_comment(at[1]) || (is_odbc && at[1] == ';' && strchr(at, '=')))
            continue;
        if (at[2] && !isspace((unsigned char)at[2]))
            return mw_fail(error,
                           "it is not clear whether the %c starts a comment; put a space after it if so, and otherwise "
                           "put the connection in double quotes",
                           at[1]);
        *value = mw_str_copy(arena, mw_str_trim((mw_str){text, (size_t)(at - text)}));
        break;
    }
    return MW_OK;
}

static mw_status check_value(mw_arena *arena, const char *name, const char *text, mw_error *error)
{
    bool has_scheme = strchr(text, ':');
    if (mw_find_passwords(arena, text).count || (!has_scheme && mw_is_password_name(mw_str_of(name))))
        return mw_fail(error, "the line holds a password, which it must not; move it to ~/.pgpass or ~/.odbc.ini");
    if (!has_scheme)
        return mw_fail(error, "the connection after the = must be " MW_CONNECTION_FORMS);
    if (strstr(text, "$$") || strstr(text, "${") || mw_text_after(text, "sqlite:$"))
        return mw_fail(error, "parameters and variables are not filled in here; write the value of %s out", name);
    return MW_OK;
}

static const char *with_sqlite_path(const reader *self, const char *text)
{
    const char *path = mw_text_after(text, "sqlite:"), *own = self->file->path;
    if (!path || !*path)
        return text;
    const char *in_home = mw_text_after(path, "~/");
    const char *folder = in_home                    ? mw_home_folder(self->arena)
                         : mw_names_descriptor(own) ? "."
                                                    : mw_path_folder(self->arena, own);
    return mw_printf(self->arena, "sqlite:%s", mw_path_join(self->arena, folder, in_home ?: path));
}

static mw_status define(reader *self, const char *name, const char *text, mw_error *error)
{
    mw_connection_file *file = self->file;
    size_t at;
    if (!mw_name_index_find(&file->index, mw_str_of(name), &at)) {
        mw_name_index_add(self->arena, &file->index, name, file->connections.count);
        MW_PUSH(self->arena, &file->connections, {name, text, file->path, self->line});
    } else if (strcmp(file->connections.items[at].text, text) != 0) {
        return mw_fail(error, "line %zu gives %s another connection; %s", file->connections.items[at].line, name,
                       self->has_headings ? "headings choose nothing, so give each set a file, for --connections"
                                          : "keep one");
    }
    return MW_OK;
}

/* A line that is not understood may hold a password anywhere, so none of it is quoted. */
static mw_status read_line(reader *self, mw_str line, mw_error *error)
{
    line = mw_str_trim(line);
    if (!line.size || starts_comment(line.data[0]))
        return MW_OK;
    MW_TRY(mw_need_utf8(line, error));
    if (line.data[0] == '[' && memchr(line.data, ']', line.size) && !memchr(line.data, '=', line.size)) {
        self->has_headings = true;
        return MW_OK;
    }
    bool has_sign = memchr(line.data, '=', line.size);
    const char *name = mw_str_copy(self->arena, mw_str_trim(mw_line_take_field(&line, '=')));
    const char *text = mw_str_copy(self->arena, mw_str_trim(line));
    name += strspn(name, "$");
    if (!has_sign || !mw_is_connection_name(name))
        return mw_fail(error,
                       "the line must be a name of one word, = and a connection, as in DW=postgresql:service=dw");
    MW_TRY((*text == '"' || *text == '\'' ? unquote : drop_comment)(self->arena, &text, error));
    MW_TRY(check_value(self->arena, name, text, error));
    return define(self, name, with_sqlite_path(self, text), error);
}

static mw_status read_lines(reader *self, mw_str text, mw_error *error)
{
    for (self->line = 1; text.size; self->line++)
        if (read_line(self, mw_line_take_any(&text), error) != MW_OK) {
            mw_error_prefix(error, "%s:%zu", self->file->path, self->line);
            return MW_FAILED;
        }
    return MW_OK;
}

mw_connection_file mw_connection_file_read(mw_arena *arena, const char *path)
{
    mw_connection_file file = {.path = path};
    mw_buf text = {0};
    mw_error error;
    if (mw_text_file_read(path, MOST_BYTES, &text, &error) != MW_OK ||
        read_lines(&(reader){.arena = arena, .file = &file}, mw_buf_str(&text), &error) != MW_OK)
        file = (mw_connection_file){.path = path, .fault = mw_strdup(arena, error.text)};
    mw_buf_free(&text);
    return file;
}
