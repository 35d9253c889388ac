/* The passwords in SQL and expressions, and the ordinary code that must stay as it is. */
#include "engine/analysis/text_search.h"
#include "engine/base/buffer.h"
#include "engine/model/check/check.h"
#include "engine/model/masking/masking.h"
#include "engine/model/xml/xml.h"
#include "tests/support/file_safety.h"

typedef const char *masker(mw_arena *arena, const char *text);

/* What stands between « and » must be hidden, and nothing else. */
static void assert_masked(masker *mask, const char *const *cases, size_t count)
{
    mw_arena arena = {0};
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        mw_buf given = {0}, wanted = {0};
        bool is_secret = false;
        for (const char *at = cases[i]; *at; at++) {
            if (mw_text_after(at, is_secret ? "»" : "«")) {
                is_secret = !is_secret;
                mw_buf_add_text(&wanted, is_secret ? "***" : "");
                at++;
                continue;
            }
            mw_buf_add_byte(&given, *at);
            mw_buf_repeat(&wanted, *at, !is_secret);
        }
        const char *masked = mask(&arena, mw_buf_finish(&given, &arena));
        if (strcmp(masked, mw_buf_finish(&wanted, &arena)) != 0) {
            print_error("%s\nbecame\n%s\n", cases[i], masked);
            failures++;
        }
    }
    mw_arena_free(&arena);
    assert_int_equal(failures, 0);
}

static void passwords_of_accounts_are_hidden(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "CREATE USER ann IDENTIFIED BY «t1g#r!» DEFAULT TABLESPACE users",
        "alter user ann identified /* new */ by \"«a b»\" replace «old»; SELECT REPLACE(a, 'b') FROM t",
        "ALTER USER ann IDENTIFIED BY VALUES '«S:8F2D»'",
        "EXEC xp_cmdshell 'bcp t out t.txt -U ann -P «t1ger» -c'",
        "EXEC xp_cmdshell 'mysql -u ann -p«t1ger» shop'",
        "EXEC xp_cmdshell 'mysql -u ann -p shop'",
        "CREATE USER 'a'@'h' IDENTIFIED WITH caching_sha2_password BY '«it\\'s»', b IDENTIFIED BY '«it''s»'",
        "ALTER USER a IDENTIFIED BY '«a\\' b»' REPLACE '«c»'",
        "CREATE USER a IDENTIFIED VIA ed25519 USING PASSWORD('«x»')",
        "GRANT SELECT ON a.* TO b IDENTIFIED BY PASSWORD '«*2470C0»'",
        "CREATE DATABASE LINK l CONNECT TO ann IDENTIFIED BY «x» USING 'orcl'",
        "SET ROLE boss IDENTIFIED BY «x»",
        "CREATE ROLE ann LOGIN ENCRYPTED PASSWORD E'«x»' VALID UNTIL '2030-01-01'",
        "ALTER ROLE ann PASSWORD $p$«a b»$p$; ALTER ROLE bo PASSWORD $$«c»$$",
        "ALTER LOGIN ann WITH PASSWORD = N'«x»' OLD_PASSWORD = '«y»'",
        "CREATE LOGIN ann WITH PASSWORD = «0x0100AB» HASHED",
        "CREATE USER ann FROM dbc AS PERM = 0, PASSWORD = «x», SPOOL = 9",
        "CREATE USER ann PASSWORD «Tiger1»",
        "SET PASSWORD = '«x»'; SET PASSWORD FOR 'a'@'h' = '«y»'; SET PASSWORD FOR a = PASSWORD('«z»')",
        "EXEC sp_addlinkedsrvlogin 'srv', 'false', NULL, 'ann', '«x»'; EXEC p @rmtpassword = N'«y»', @a = 'b'",
        "DECLARE @pwd varchar(20) = '«x»'; v_password CONSTANT VARCHAR2(9) := q'[«it's»]'",
        "DO $$ BEGIN CREATE ROLE ann PASSWORD '«x»'; END $$",
        "BEGIN EXECUTE IMMEDIATE 'ALTER USER ' || u || ' IDENTIFIED BY «x»'; END;",
        "EXEC('CREATE LOGIN ann WITH PASSWORD = «''x''»')",
        "EXECUTE 'alter role ann password ''«x»'''",
        "EXECUTE IMMEDIATE 'alter user ann identified by ' || '«x»'",
        "SELECT 'C:\\' FROM t; ALTER USER a IDENTIFIED BY '«x»'",
        "-- don't run: create user ann identified by «x»\nSELECT 1",
        "# it's old\nALTER USER a IDENTIFIED BY '«x»'",
        "ALTER USER a IDENTIFIED BY '«never closed»",
    };
    assert_masked(mw_masked_code, cases, MW_COUNT(cases));
}

static void logins_keys_and_credentials_are_hidden(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "CONNECT scott/«tiger»@db",
        "conn scott/\"«ti@ger»\"@db as sysdba",
        "CONNECT TO sample USER ann USING «x!1» NEW «y» CONFIRM «y»",
        "CONNECT TO 'db' USER 'ann' USING '«x»'",
        ".LOGON prod/ann,«x»;",
        "CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'ann', SECRET = '«x»'",
        "CREATE SECRET (TYPE s3, KEY_ID '«a»', SECRET '«x»', REGION 'eu')",
        "CREATE USER MAPPING FOR ann SERVER s OPTIONS (user 'ann', password '«x»')",
        "CREATE TABLE t USING jdbc OPTIONS (user \"ann\", password \"«x»\", 'token' = '«y»')",
        "SELECT * FROM dblink('host=h password=«a&b» dbname=d', 'SELECT 1') AS t(a int)",
        "SELECT dblink_connect('host=h password=«''a b''»')",
        "SELECT dblink_connect('host=h password=' || '«x»')",
        "SELECT * FROM OPENROWSET('SQLNCLI', 'Server=s;UID=ann;PWD=«a b»;Database=d', 'SELECT 1')",
        "SELECT * FROM OPENROWSET('MSDASQL', 'server';'ann';'«x»', 'SELECT 1')",
        "SELECT * FROM OPENDATASOURCE('SQLNCLI', 'Data Source=s;User ID=ann;Password=«x»').d.dbo.t",
        "PRAGMA key = '«x»'; PRAGMA main.rekey(\"«x'2D'»\"); pragma hexkey=«2D29»",
        "ATTACH DATABASE 'a.db' AS a KEY '«x»'",
        "COPY t FROM 's3://b/k' CREDENTIALS '«aws_access_key_id=a;aws_secret_access_key=x»' CSV",
        "COPY t FROM 's3://b' ACCESS_KEY_ID '«a»' SECRET_ACCESS_KEY '«x»' SESSION_TOKEN '«y»'",
        "UNLOAD ('SELECT 1') TO 's3://b' MASTER_SYMMETRIC_KEY '«x»'",
        "COPY INTO 's3://b' FROM (SELECT 1) CREDENTIALS = (AWS_KEY_ID = '«a»' AWS_SECRET_KEY = '«x»')",
        "COPY INTO t FROM (SELECT 1 FROM @s) ENCRYPTION = (MASTER_KEY = '«x»')",
        "COPY INTO t FROM 'https://a.example/c?sv=1&sig=«x»'",
        "SET s3_secret_access_key TO '«x»'",
        "LOAD DATABASE FROM mysql://ann:«x»@h/d",
        "SELECT pgp_sym_decrypt(f(a, 'b'), '«x»', 'armor=1'), AES_ENCRYPT('a', '«y»') FROM t",
        "UPDATE account SET `password` = '«x»', pwd = \"«y»\" WHERE name = 'ann'",
        "SELECT DECRYPT_CHAR(ssn, '«x»') FROM t",
        "CALL DBMS_CREDENTIAL.CREATE_CREDENTIAL('c', 'ann', '«x»')",
        "amount // as scott/«tiger»@db",
    };
    assert_masked(mw_masked_code, cases, MW_COUNT(cases));
}

static void ordinary_code_stays(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "SELECT password, u.password AS p, password \"Word\", token 'T' FROM users u WHERE password IS NULL",
        "SELECT * FROM users WHERE has_password = 'Y' AND is_secret = 'false'",
        "UPDATE users SET password = new_password, secret = NULL WHERE key = 5 AND token = ''",
        "UPDATE users SET \"password\" = \"new\", pwd = \"o\".\"pwd\"",
        "CREATE TABLE users (password VARCHAR(20) NOT NULL, secret \"Text\", PRIMARY KEY (id))",
        "ALTER TABLE users RENAME COLUMN password TO hash",
        "GRANT SELECT (password) ON password TO ann",
        "ALTER USER ann PASSWORD EXPIRE; ALTER ROLE bo PASSWORD NULL; CREATE USER cy IDENTIFIED EXTERNALLY",
        "CREATE USER a IDENTIFIED BY RANDOM PASSWORD; CREATE USER b IDENTIFIED WITH auth_socket",
        "ALTER USER ann IDENTIFIED BY $$New; ALTER USER bo PASSWORD ${Other}",
        "LOAD XML INFILE 'a' INTO TABLE t ROWS IDENTIFIED BY '<row>'",
        "SELECT a/b FROM user u JOIN user v USING (id) CONNECT BY c/d > 1",
        "SELECT conn, total/n@remote FROM t -- rows are identified by id, and connect in/out",
        "SELECT CASE kind WHEN 'password' THEN 'Enter password: ' END FROM t WHERE kind IN ('token', 'secret')",
        "SELECT JSON_OBJECT(KEY 'a' VALUE 1) FROM t WHERE a LIKE 'b\\%' ESCAPE '\\' AND key = 5",
        "PRAGMA foreign_keys = ON",
        "IIF(ISNULL(PASSWORD), 'none', PASSWORD || 'x')",
    };
    assert_masked(mw_masked_code, cases, MW_COUNT(cases));
}

static void prose_may_quote_a_statement(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "Ann's rows are identified by id. The password column isn't read, nor the token 'abc'.",
        "<pre-sql>create user ann identified by «x» quota 0</pre-sql>",
        "echo \"alter role ann password '«x»'\" | psql",
        "It runs as scott/«tiger»@db",
    };
    assert_masked(mw_masked_prose, cases, MW_COUNT(cases));
}

static void write_mapping_with(const char *path, const char *secret)
{
    save_mapping(path, text_of("<parameter name='New'>%1$s</parameter><parameter name='Shown'>lion</parameter>"
                               "<parameter name='Setup' type='sql'>PRAGMA key = '%1$s'</parameter>"
                               "<!-- <post-sql>ALTER USER a IDENTIFIED BY %1$s</post-sql> -->"
                               "<source name='in' connection='sqlite:d.db' table='t'><port name='n' type='integer'/>"
                               "<source-filter>n = crypt('%1$s', $$Shown)</source-filter></source>"
                               "<target name='t' connection='sqlite:d.db' table='t'><input from='in'/>"
                               "<pre-sql>ALTER USER a IDENTIFIED BY %1$s; ALTER USER b IDENTIFIED BY $$New</pre-sql>"
                               "</target>",
                               secret));
}

static void nothing_that_explains_a_mapping_shows_one(void **state)
{
    (void)state;
    write_mapping_with("m.xml", "tiger");
    write_mapping_with("old.xml", "tigress");
    write_file("in.csv", "n\n1\n");
    static const char *const commands[] = {"describe m.xml", "lineage m.xml t.n",
                                           "diff old.xml m.xml --source in=in.csv"};
    for (size_t i = 0; i < MW_COUNT(commands); i++) {
        outcome shown = shell("mapwright %s 2>&1", commands[i]);
        assert_contains(shown.out, "crypt('***', $$Shown)");
        assert_lacks(shown.out, "tig");
    }
    mw_arena arena = {0};
    mw_document *document = mw_document_load("m.xml", &(mw_diags){.arena = &arena});
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    mw_searched_texts texts = mw_texts_of_mapping(&arena, plan);
    assert_int_equal(mw_find_text(&arena, &texts, "tiger", 1).total, 0);
    assert_int_equal(mw_find_text(&arena, &texts, "lion", 1).total, 1);
    assert_int_equal(mw_find_text(&arena, &texts, "identified by", 1).total, 2);
    mw_plan_free(plan);
    mw_document_release(document);
    mw_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passwords_of_accounts_are_hidden),
        cmocka_unit_test(logins_keys_and_credentials_are_hidden),
        cmocka_unit_test(ordinary_code_stays),
        cmocka_unit_test(prose_may_quote_a_statement),
        folder_test(nothing_that_explains_a_mapping_shows_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
