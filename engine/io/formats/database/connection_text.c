#include "engine/io/formats/database/connection_text.h"

#include "engine/model/check/reference.h"

#include <ctype.h>

#define SPACE " \t\r\n\f\v"

/* The setting that the text so far ends in. */
typedef struct setting {
    const char *key;   /* empty between settings */
    const char *value; /* NULL while it has no = yet */
} setting;

typedef struct filler {
    mw_builder *builder;
    mw_place place;
    mw_buf out;
    const mw_parameter *parameter; /* in hand */
    const char *value, *rest;      /* its value, and what is typed after it */
    bool has_failed;
} filler;

static void refuse(filler *self, const char *fault)
{
    mw_diag *diag = mw_diags_error(self->builder->diags, "parameter-in-connection", self->place,
                                   "the value of $$%s holds %s, so it would not stay inside its setting",
                                   self->parameter->name, fault);
    mw_diag_hint(self->builder->diags, diag, "To give several settings, make the whole connection one parameter.");
    self->has_failed = true;
}

/* Gives where the next setting starts, or NULL when the text ends inside this value. */
static const char *skip_libpq_value(const char *at)
{
    bool is_quoted = *(at += strspn(at, SPACE)) == '\'';
    for (at += is_quoted; *at; at += *at == '\\' && at[1] ? 2 : 1)
        if (is_quoted ? *at == '\'' : isspace((unsigned char)*at))
            return at + 1;
    return NULL;
}

static const char *skip_odbc_value(const char *at)
{
    if (*(at += strspn(at, SPACE)) == '{')
        while (*at && (*at != '}' || at[1] == '}'))
            at += *at == '}' ? 2 : 1;
    at = strchr(at, ';');
    return at ? at + 1 : NULL;
}

static const char *skip_url_value(const char *at)
{
    at = strchr(at, '&');
    return at ? at + 1 : NULL;
}

static setting last_setting(const char *text, const char *(*skip_value)(const char *))
{
    for (;;) {
        text += strspn(text, SPACE ";");
        const char *sign = strchr(text, '='), *next = sign ? skip_value(sign + 1) : NULL;
        if (!next)
            return (setting){text, sign ? sign + 1 : NULL};
        text = next;
    }
}

/* One that stands alone between settings is inside none: the mapping asks for settings there. */
static bool is_whole_settings(const filler *self, setting last, const char *separators)
{
    const char *next = self->rest + strspn(self->rest, SPACE);
    return !*last.key && *next != '=' && (!*self->rest || strchr(separators, *self->rest));
}

/* In passfile=/etc/etl/$$Name and its like, as in any file's name. */
static void check_folder(filler *self, setting last)
{
    if (last.value && strchr(last.value, '/') && (strchr(self->value, '/') || strcmp(self->value, "..") == 0))
        refuse(self, "a way to another folder");
}

static const char *with_backslashes(mw_arena *arena, const char *text, const char *marks)
{
    mw_buf out = {0};
    for (; *text; text++) {
        mw_buf_repeat(&out, '\\', strchr(marks, *text) != NULL);
        mw_buf_add_byte(&out, *text);
    }
    return mw_buf_finish(&out, arena);
}

/* The server splits `options` into settings of its own. */
static const char *for_libpq(filler *self, setting last)
{
    check_folder(self, last);
    bool is_in_options = last.value && mw_text_after(last.key, "options") && last.value[strspn(last.value, SPACE "'")];
    return is_in_options ? with_backslashes(self->builder->arena, self->value, SPACE "\\") : self->value;
}

static void add_to_keywords(filler *self, const char *settings)
{
    setting last = last_setting(settings, skip_libpq_value);
    if (last.value)
        mw_buf_add_text(&self->out, with_backslashes(self->builder->arena, for_libpq(self, last), SPACE "\\'"));
    else if (is_whole_settings(self, last, SPACE) || !strpbrk(self->value, "=:"))
        mw_buf_add_text(&self->out, self->value);
    else
        refuse(self, "= or :");
}

static void add_to_url(filler *self, const char *url)
{
    const char *query = strchr(url, '?');
    setting last = query ? last_setting(query + 1, skip_url_value) : (setting){url, NULL};
    if (is_whole_settings(self, last, "&")) {
        mw_buf_add_text(&self->out, self->value);
        return;
    }
    for (const char *at = for_libpq(self, last); *at; at++) {
        if (isalnum((unsigned char)*at) || strchr("-._~", *at))
            mw_buf_add_byte(&self->out, *at);
        else
            mw_buf_printf(&self->out, "%%%02X", (unsigned char)*at);
    }
}

/* Not every driver knows braces, so nothing can quote a semicolon. */
static void add_to_odbc(filler *self, const char *settings)
{
    setting last = last_setting(settings, skip_odbc_value);
    const char *value = self->value, *mark = strpbrk(value + (*value == '{'), ";{}");
    bool is_braced = last.value && !*last.value && *value == '{' && mark && strcmp(mark, "}") == 0;
    check_folder(self, last);
    if (is_whole_settings(self, last, ";") || is_braced || !strpbrk(value, last.value ? ";{}" : ";{}="))
        mw_buf_add_text(&self->out, value);
    else
        refuse(self, last.value ? "; or a brace" : "=, ; or a brace");
}

static void add_value(filler *self)
{
    const char *before = mw_strdup(self->builder->arena, mw_buf_text(&self->out));
    const char *of_libpq = mw_text_after(before, "postgresql:") ?: mw_text_after(before, "postgres:");
    if (of_libpq && mw_text_after(of_libpq, "//"))
        add_to_url(self, of_libpq);
    else if (of_libpq)
        add_to_keywords(self, of_libpq);
    else if (mw_text_after(before, "odbc:"))
        add_to_odbc(self, before + strlen("odbc:"));
    else /* it brings the scheme, so it is the connection or its start */
        mw_buf_add_text(&self->out, self->value + (*before ? 0 : strspn(self->value, SPACE)));
}

const char *mw_db_fill_connection(mw_builder *builder, const char *typed, mw_place place)
{
    filler self = {.builder = builder, .place = place};
    self.rest = mw_str_copy(builder->arena, mw_str_trim(mw_str_of(typed)));
    while (*self.rest) {
        mw_reference found = *self.rest == '$' ? mw_reference_at(builder->plan, self.rest) : (mw_reference){0};
        if (!found.parameter) {
            char mark = mw_escaped_mark(self.rest);
            mw_buf_add_byte(&self.out, mark ? mark : *self.rest);
            self.rest += mark ? MW_ESCAPE_SIZE : 1;
            continue;
        }
        self.rest += found.size;
        self.parameter = found.parameter;
        self.value = mw_parameter_text(builder->arena, found.parameter);
        add_value(&self);
    }
    mw_str text = mw_str_trim(mw_buf_str(&self.out));
    text.size += text.size && text.data[text.size - 1] == '\\' && text.size < self.out.size; /* an escaped space */
    const char *result = self.has_failed ? NULL : mw_str_copy(builder->arena, text);
    mw_buf_free(&self.out);
    return result;
}
