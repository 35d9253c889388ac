#include "engine/model/masking/in_code.h"

#include "engine/base/words.h"
#include "engine/model/masking/pieces.h"

#include <ctype.h>

/* A string may hold a statement that has strings of its own. */
enum { DEEPEST_QUOTING = 4 };

/* A statement, or a pair of brackets in it. */
typedef struct level {
    bool is_command;           /* such as COPY. Here `password "x"` is a setting, and in a query a column's alias */
    unsigned secret_arguments; /* of a call, a bit for each that is still to come */
    size_t semicolons;
    bool is_row_set; /* OPENROWSET's own brackets */
} level;

typedef struct statement {
    bool is_about_account; /* so a password may have no quotes */
    bool is_grant, connects;
} statement;

typedef struct search {
    mw_arena *arena;
    const char *text;
    int depth;
    bool is_prose;
    MW_VEC(mw_code_piece) pieces; /* without comments */
    size_t at;
    level level;
    MW_VEC(level) outer_levels;
    statement statement;
    const char *hidden_to;
    mw_passwords found;
} search;

#define ARGUMENT(number) (1U << ((number)-1))

static const struct {
    const char *names;
    unsigned secret_arguments;
} calls[] = {
    {"password old_password crypt encryptbypassphrase decryptbypassphrase pwdencrypt pwdcompare", ARGUMENT(1)},
    {"aes_encrypt aes_decrypt des_encrypt des_decrypt pgp_sym_encrypt pgp_sym_decrypt pgp_sym_encrypt_bytea "
     "pgp_sym_decrypt_bytea decrypt_char decrypt_bit decrypt_binary decrypt_db sp_addlogin sp_addapprole sp_setapprole "
     "sp_approlepassword",
     ARGUMENT(2)},
    {"sp_password", ARGUMENT(1) | ARGUMENT(2)},
    {"pgp_pub_decrypt pgp_pub_decrypt_bytea", ARGUMENT(2) | ARGUMENT(3)},
    {"create_credential", ARGUMENT(3)},
    {"sp_addlinkedsrvlogin", ARGUMENT(5)},
};

static mw_passwords find(mw_arena *arena, const char *text, bool is_prose, int depth);

/* Counted from the present one. */
static const mw_code_piece *piece(const search *self, int offset)
{
    static const mw_code_piece none = {.text = {"", 0}, .inner = {"", 0}};
    size_t index = self->at + (size_t)offset;
    return index < self->pieces.count ? &self->pieces.items[index] : &none;
}

/* A word counts without its schema, as in main.key. */
static bool is(const search *self, int offset, const char *list)
{
    const mw_code_piece *one = piece(self, offset);
    const char *dot = one->kind == MW_CODE_WORD ? memrchr(one->text.data, '.', one->text.size) : NULL;
    size_t skipped = dot ? (size_t)(dot + 1 - one->text.data) : 0;
    return (one->kind == MW_CODE_WORD || one->kind == MW_CODE_SYMBOL) &&
           mw_is_listed((mw_str){one->text.data + skipped, one->text.size - skipped}, list);
}

static bool is_quoted(const search *self, int offset)
{
    return piece(self, offset)->kind == MW_CODE_STRING || piece(self, offset)->kind == MW_CODE_QUOTED;
}

static bool is_string_or_parameter(const search *self, int offset)
{
    return piece(self, offset)->kind == MW_CODE_STRING || *piece(self, offset)->text.data == '$';
}

static bool starts_statement(const search *self, int offset)
{
    const mw_code_piece *before = piece(self, offset - 1);
    const char *end = before->text.data + before->text.size;
    return !before->kind || is(self, offset - 1, "; > . @ BEGIN") ||
           (self->is_prose && memchr(end, '\n', (size_t)(piece(self, offset)->text.data - end)));
}

/* Prose may say that rows are "identified by id". */
static bool is_meant_as_sql(const search *self)
{
    mw_str word = piece(self, 0)->text;
    return !self->is_prose || self->statement.is_about_account || self->statement.is_grant ||
           isupper((unsigned char)word.data[word.size - 1]);
}

static void hide_text(search *self, mw_str secret)
{
    size_t start = (size_t)(secret.data - self->text);
    MW_PUSH(self->arena, &self->found, {start, start + secret.size});
    self->hidden_to = MW_MAX(self->hidden_to, secret.data + secret.size);
}

/* At the end of the text it is an empty one, which a later string may complete. */
static void hide(search *self, int offset)
{
    const mw_code_piece *value = piece(self, offset);
    if (!value->kind)
        hide_text(self, mw_str_of(self->text + strlen(self->text)));
    else if (value->text.data >= self->hidden_to && !is(self, offset, "; , ( )"))
        hide_text(self, mw_password_from(value));
}

static void follow_statement(search *self)
{
    statement *now = &self->statement;
    now->is_about_account |= (is(self, -1, "CREATE ALTER MODIFY REPLACE") && is(self, 0, "USER ROLE LOGIN")) ||
                             (is(self, -1, "DATABASE") && is(self, 0, "LINK"));
    now->is_grant |= is(self, -1, "GRANT") && is(self, 0, "ALL USAGE CONNECT CREATE DBA EXECUTE SELECT INSERT UPDATE");
    now->connects |= is(self, 0, "CONNECT ATTACH") && !is(self, 1, "BY") && starts_statement(self, 0);
    if (is(self, 0, "SELECT INSERT UPDATE DELETE MERGE TABLE VIEW INDEX")) {
        self->level.is_command = now->is_about_account = now->connects = false;
    } else if (is(self, 0, "CREATE ALTER") || (is(self, 0, "OPTIONS") && is(self, 1, "(")) ||
               (is(self, 0,
                   "SET COPY UNLOAD ATTACH CONNECT BACKUP RESTORE OPEN ADMINISTER CHANGE START EXEC EXECUTE") &&
                starts_statement(self, 0))) {
        self->level.is_command = true;
    }
}

static unsigned secret_arguments_of(const search *self, int offset)
{
    for (size_t i = 0; i < MW_COUNT(calls); i++)
        if (is(self, offset, calls[i].names))
            return calls[i].secret_arguments;
    return 0;
}

static void follow_brackets(search *self)
{
    level *now = &self->level;
    if (is(self, 0, "(")) {
        MW_PUSH(self->arena, &self->outer_levels, *now);
        *now = (level){.is_command = now->is_command,
                       .secret_arguments = secret_arguments_of(self, -1),
                       .is_row_set = is(self, -1, "OPENROWSET")};
    } else if (is(self, 0, ")") && self->outer_levels.count) {
        *now = self->outer_levels.items[--self->outer_levels.count];
    } else if (is(self, 0, ",")) {
        now->secret_arguments >>= 1;
    } else if (is(self, 0, ";") && now->is_row_set) {
        if (++now->semicolons == 2) /* 'server';'user';'password' */
            hide(self, 1);
    } else if (is(self, 0, ";")) {
        *now = (level){0};
        self->statement = (statement){0};
    } else if (is(self, 0,
                  "sp_addlogin sp_addapprole sp_setapprole sp_approlepassword sp_password "
                  "sp_addlinkedsrvlogin")) {
        now->secret_arguments = secret_arguments_of(self, 0); /* a procedure takes them with no brackets */
    } else if (now->secret_arguments & 1 && is_string_or_parameter(self, 0) && !is(self, -1, "=")) {
        hide(self, 0);
    }
}

/* IDENTIFIED [WITH plugin] BY [PASSWORD] x [REPLACE y] */
static void find_after_identified(search *self)
{
    int next = is(self, 1, "WITH VIA") ? 3 : 1;
    if (is(self, -1, "ROWS") || !is(self, next, next == 1 ? "BY" : "BY AS USING"))
        return;
    next++;
    if (is(self, next, "PASSWORD VALUES") && (is_quoted(self, next + 1) || is(self, next + 1, "(")))
        next += is(self, next + 1, "(") ? 2 : 1;
    else if (is(self, next, "RANDOM EXTERNAL") && is(self, next + 1, "PASSWORD STORE"))
        return;
    if (!is_meant_as_sql(self) && piece(self, next)->kind != MW_CODE_STRING)
        return;
    hide(self, next);
    self->statement.is_about_account = true;
}

/* SET PASSWORD [FOR 'ann'@'host'] = x */
static void find_after_set_password(search *self)
{
    enum { LONGEST_ACCOUNT = 12 };
    int sign = 1;
    while (is(self, 1, "FOR") && sign < LONGEST_ACCOUNT && !is(self, sign, "= ;"))
        sign++;
    self->statement.is_about_account = true;
    if (is(self, sign, "=") && !is(self, sign + 2, "("))
        hide(self, sign + 1);
}

/* scott/tiger@db, where the password may have quotes. */
static void find_after_user_name(search *self)
{
    const mw_code_piece *value = piece(self, 1);
    if (value->text.data < self->hidden_to || is(self, 1, "@") || !value->kind)
        return;
    hide_text(self, is_quoted(self, 1) ? mw_password_from(value)
                                       : (mw_str){value->text.data, strcspn(value->text.data, "@; \t\r\n")});
}

static bool names_password(const search *self)
{
    const mw_code_piece *name = piece(self, 0);
    return (name->kind == MW_CODE_WORD || is_quoted(self, 0)) &&
           (mw_is_password_name(name->inner) ||
            (self->level.is_command && is(self, 0,
                                          "master_key master_symmetric_key encryption_key key_source key_id "
                                          "access_key_id aws_key_id s3_access_key_id")));
}

/* Where the value starts in `password = x`, or in `password varchar(9) := x`; or 0. */
static int offset_of_assigned(const search *self)
{
    enum { LONGEST_TYPE = 6 };
    int sign = is(self, 1, "` ]") ? 2 : 1;
    if (is(self, sign, "= => :=") || (is_quoted(self, 0) && is(self, sign, ":")) ||
        (is(self, -1, "SET") && is(self, sign, "TO")))
        return sign + 1;
    for (sign = 1; sign <= LONGEST_TYPE && !is(self, sign, "; , = :="); sign++)
        if (is(self, sign, "char varchar varchar2 nchar nvarchar nvarchar2 text sysname")) {
            sign += is(self, sign + 1, "(") ? 4 : 1;
            return is(self, sign, "= :=") ? sign + 1 : 0;
        } else if (!is(self, sign, "AS CONSTANT")) {
            break;
        }
    return 0;
}

/* As in `has_password = 'Y'`. */
static bool is_flag(const search *self, const mw_code_piece *value)
{
    return !self->level.is_command && !self->is_prose && value->kind == MW_CODE_STRING &&
           mw_is_listed(value->inner, "Y N T F 0 1 yes no true false");
}

static void find_after_password_name(search *self)
{
    static const char keywords[] = "EXPIRE NULL HISTORY REUSE REQUIRE FOR TO DISABLE DEFAULT POLICY PASSWORD WITH";
    int assigned = offset_of_assigned(self), offset = assigned ?: 1;
    const mw_code_piece *value = piece(self, offset);
    bool is_command = self->level.is_command, is_secret;
    if (is_string_or_parameter(self, offset)) /* `password 'x'` may be a column and its alias */
        is_secret = assigned || is_command || (is(self, 0, "PASSWORD") && is_meant_as_sql(self) && self->is_prose);
    else if (value->kind == MW_CODE_QUOTED) /* `"password" = "new"` compares two columns */
        is_secret = is_command || (assigned && (!is_quoted(self, 0) || is(self, 1, ":")) &&
                                   !is(self, offset + 1, ".") && !mw_is_password_name(value->inner));
    else
        is_secret = (self->statement.is_about_account || self->statement.connects) &&
                    is(self, 0, "PASSWORD OLD_PASSWORD") && !is(self, offset, keywords) &&
                    !is(self, -1, "USER ROLE RANDOM");
    if (is_secret && !is_flag(self, value) &&
        !(is_quoted(self, offset) && !value->inner.size && piece(self, offset + 1)->kind))
        hide(self, offset);
}

/* Teradata's .LOGON db/ann,x */
static bool ends_logon_name(const search *self)
{
    return is(self, 0, ",") &&
           ((is(self, -2, "LOGON") && starts_statement(self, -2)) || (is(self, -4, "LOGON") && is(self, -2, "/")));
}

/* CONNECT TO db USER ann USING x NEW y CONFIRM y, ATTACH db KEY 'x', and IDENTIFIED BY x REPLACE y */
static bool announces_password(const search *self)
{
    if (self->statement.connects && is(self, 0, "USING NEW CONFIRM"))
        return is(self, 0, "USING") ? is(self, -2, "USER") : !is(self, -1, "TO USER");
    if (self->statement.connects && is(self, 0, "KEY"))
        return is_quoted(self, 1) || is_string_or_parameter(self, 1);
    return self->statement.is_about_account && is(self, 0, "REPLACE") && !is(self, -1, "OR");
}

static void find_by_keywords(search *self)
{
    if (is(self, 0, "IDENTIFIED"))
        find_after_identified(self);
    else if (is(self, 0, "PASSWORD") && is(self, -1, "SET") && starts_statement(self, -1) && is(self, 1, "FOR ="))
        find_after_set_password(self);
    else if (is(self, 0, "/") && is(self, -2, "CONNECT CONN USER") &&
             (self->statement.connects || starts_statement(self, -2)))
        find_after_user_name(self);
    else if (is(self, -1, "PRAGMA") && is(self, 0, "key rekey hexkey hexrekey textkey textrekey") && is(self, 1, "= ("))
        hide(self, 2);
    else if (announces_password(self) || ends_logon_name(self))
        hide(self, 1);
    else if (names_password(self))
        find_after_password_name(self);
}

/* Searches a string or a comment as it reads without its escapes. Returns whether it ends where a password is due. */
static bool find_inside(search *self, const mw_code_piece *whole)
{
    if (self->depth == DEEPEST_QUOTING)
        return false;
    mw_arena scratch = {0};
    mw_str inner = whole->inner;
    size_t size = 0, *origins = MW_NEW_ARRAY(&scratch, size_t, inner.size + 1);
    char *text = MW_NEW_ARRAY(&scratch, char, inner.size + 1);
    for (size_t i = 0; i < inner.size; origins[++size] = ++i) {
        i += i + 1 < inner.size && inner.data[i + 1] == whole->quote &&
             (inner.data[i] == whole->quote || inner.data[i] == '\\');
        text[size] = inner.data[i];
    }
    mw_passwords found = find(&scratch, text, true, self->depth + 1);
    bool is_open = false;
    size_t start = (size_t)(inner.data - self->text);
    MW_EACH (one, &found) {
        is_open |= one->start == size;
        if (one->start < one->end)
            MW_PUSH(self->arena, &self->found, {start + origins[one->start], start + origins[one->end]});
    }
    mw_arena_free(&scratch);
    return is_open;
}

/* As in 'password=' || 'x'. */
static void find_in_string(search *self)
{
    int next = is(self, 1, "+") ? 2 : is(self, 1, "|") && is(self, 2, "|") ? 3 : 0;
    if (find_inside(self, piece(self, 0)) && next && is_string_or_parameter(self, next))
        hide(self, next);
}

/* A string that is all settings, as dblink and OPENROWSET take, may have a password with spaces or marks in it. */
static const char *scheme_for(const char *text)
{
    size_t key = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_ ");
    const char *second = key && text[key] == '=' ? strchr(text + key + 1, '=') : NULL;
    if (!second || !mw_is_listed(mw_str_trim((mw_str){text, strcspn(text, "= ")}),
                                 "host hostaddr dbname port user dsn driver server data provider database uid"))
        return NULL;
    return memchr(text, ';', (size_t)(second - text)) ? "odbc:" : "postgresql:";
}

static void find_connections(search *self)
{
    const char *scheme = self->depth ? scheme_for(self->text) : NULL;
    self->found = mw_find_passwords(self->arena, self->text);
    mw_passwords further =
        scheme ? mw_find_passwords(self->arena, mw_printf(self->arena, "%s%s", scheme, self->text)) : (mw_passwords){0};
    MW_EACH (one, &further)
        MW_PUSH(self->arena, &self->found, {one->start - strlen(scheme), one->end - strlen(scheme)});
}

/* A database's own client takes a password as an option, on its line. */
static void find_client_options(search *self)
{
    static const char *const clients[][2] = {{"bcp", " -P"},  {"sqlcmd", " -P"}, {"osql", " -P"},
                                             {"isql", " -P"}, {"mysql", " -p"},  {"mysqldump", " -p"}};
    for (size_t i = 0; i < MW_COUNT(clients); i++)
        for (const char *at = self->text; (at = mw_find_word(at, clients[i][0]));) {
            size_t line = strcspn(at, "\n");
            const char *option = memmem(at, line, clients[i][1], strlen(clients[i][1]));
            at += line;
            if (!option)
                continue;
            const char *value = option + strlen(clients[i][1]);
            value += option[2] == 'P' ? strspn(value, " ") : 0; /* after `-p ` comes the database */
            bool is_in_quotes = *value == '"' || *value == '\'';
            size_t size = is_in_quotes ? strcspn(value + 1, (char[]){*value, '\n', '\0'}) : strcspn(value, " \t\r\n");
            size_t start = (size_t)(value - self->text) + is_in_quotes;
            if (size)
                MW_PUSH(self->arena, &self->found, {start, start + size});
        }
}

static mw_passwords find(mw_arena *arena, const char *text, bool is_prose, int depth)
{
    search self = {.arena = arena, .text = text, .depth = depth, .is_prose = is_prose, .hidden_to = text};
    if (is_prose) {
        find_connections(&self);
        find_client_options(&self);
    }
    for (mw_code_piece next = {.text.data = text};
         (next = mw_code_piece_at(text, next.text.data + next.text.size, is_prose)).kind;)
        if (next.kind != MW_CODE_COMMENT && next.kind != MW_CODE_URL)
            MW_PUSH(arena, &self.pieces, next);
        else if (!is_prose)
            find_inside(&self, &next);
    for (; self.at < self.pieces.count; self.at++) {
        follow_statement(&self);
        follow_brackets(&self);
        find_by_keywords(&self);
        if (is_quoted(&self, 0))
            find_in_string(&self);
    }
    mw_sort_passwords(&self.found);
    return self.found;
}

mw_passwords mw_find_passwords_in_code(mw_arena *arena, const char *code)
{
    return find(arena, code, false, 0);
}

mw_passwords mw_find_passwords_in_prose(mw_arena *arena, const char *text)
{
    return find(arena, text, true, 0);
}
