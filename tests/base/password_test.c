/* What counts as a password, and how much of the text is hidden with it. */
#include "engine/base/password.h"
#include "tests/support/test.h"

static const char *hidden(const char *text)
{
    mw_arena arena = {0};
    const char *result = text_of("%s", mw_without_passwords(&arena, text));
    mw_arena_free(&arena);
    return result;
}

static void each_spelling_is_found_whole(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"postgresql:password = 'a \\' b=c' host=h", "postgresql:password = *** host=h"},
        {"postgresql:password=two words host=h", "postgresql:password=*** host=h"},
        {"postgresql:host=h sslpassword=x", "postgresql:host=h sslpassword=***"},
        {"postgresql://ann:p@s/s?@h:5432/shop", "postgresql://ann:***@h:5432/shop"},
        {"postgresql://ann@corp:x@h/shop", "postgresql://ann@corp:***@h/shop"},
        {"postgresql://ann:1234@h", "postgresql://ann:***@h"},
        {"postgresql://ann:half", "postgresql://ann:***"},
        {"postgresql://ann%3Ax@h", "postgresql://ann%3A***@h"},
        {"postgresql:///shop?%70assword=a%26b&user=ann", "postgresql:///shop?%70assword=***&user=ann"},
        {"postgresql:ann:x@h", "postgresql:ann:***@h"},
        {"odbc:DSN=d;Pwd={a;b=}}c};UID=u", "odbc:DSN=d;Pwd=***;UID=u"},
        {"odbc:DSN=d;PWD=a;b;UID=u", "odbc:DSN=d;PWD=***;UID=u"},
        {"odbc:Token=x;Auth_AccessToken=y;API Key=z", "odbc:Token=***;Auth_AccessToken=***;API Key=***"},
        {"odbc:ClientSecret=x;SecretAccessKey=y;pass=z", "odbc:ClientSecret=***;SecretAccessKey=***;pass=***"},
        {"odbc:DSN=d;UID=scott/tiger;X=1", "odbc:DSN=d;UID=scott/***;X=1"},
        {"odbc:User ID=scott%2Ftiger", "odbc:User ID=scott%2F***"},
        {"odbc:DBQ=scott/tiger@orcl", "odbc:DBQ=scott/***@orcl"},
        {"odbc:scott/tiger", "odbc:scott/***"},
        {"sqlite:shop.db?key=x", "sqlite:shop.db?key=***"},
        {"PGPASSWORD=x psql -f a; sqlplus scott/tiger@orcl", "PGPASSWORD=*** psql -f a; sqlplus scott/***@orcl"},
        {"load --password tiger --fast", "load --password *** --fast"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_string_equal(hidden(cases[i][0]), cases[i][1]);
        assert_string_equal(hidden(cases[i][1]), cases[i][1]);
    }
}

static void files_ports_and_names_are_none(void **state)
{
    (void)state;
    const char *const cases[] = {
        "postgresql:passfile=/etc/pgpass sslkey=keys/a@b.key host=/run/postgresql user=ann dbname=tokens",
        "postgresql:user=ann/admin@EXAMPLE.COM require_auth=password",
        "postgresql://ann@h1:5432,h2:5433/shop?user=me@work",
        "postgresql://[::1]:5432/shop",
        "postgresql://%2Frun%2Fpostgresql:$$Port/shop",
        "odbc:Driver=/usr/lib/a.so;Server=tcp:h,1433;UID=ann@corp;Auth_TokenType=x;PRIV_KEY_FILE=k.p8",
        "odbc:DBQ=h:1521/orcl;UID=/;PrivateKey=/keys/k.pem",
        "sqlite:data/token=1/a:b@c.db",
        "mailx -s done ann@example.com < /tmp/log",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(hidden(cases[i]), cases[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_is_found_whole),
        cmocka_unit_test(files_ports_and_names_are_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
