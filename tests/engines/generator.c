#include "tests/engines/generator.h"

#include "engine/base/buffer.h"
#include "tests/support/test.h"

enum { DEEPEST = 3, MOST_ARGUMENTS = 7 };

typedef enum family { NUMBER, TEXT, DATE, FAMILIES } family;

/* Each list has | between its items. An empty field is NULL. */
#define INTEGERS "|0|0|1|-1|2|3|-3|5|7|10|12|31|-40|100|255|1999|2024"
#define DECIMALS "|0|0.0|1|-1.0|0.5|-0.5|1.5|2.5|-2.50|0.125|12.50|0.001|-0.005|99.995|1234.5678|100.00|3"
#define MONEY "|0.00|1.00|-1.50|0.05|2.50|-0.01|99.99|1234.56"
#define DOUBLES "|0|1|-1|0.1|0.5|-0.5|2.5|-3.5|1.005|0.3|1e-7|123456789.125|2.675|100|0.30000000000000004"
#define TEXTS                                                                                                                   \
    "|\"\"|a|A|abc|aXbxc| |  pad  |12|-7.50|1e3| 42x|.5|+|007|Zürich|straße İ|😀é|ǅx ǆ|\"a,b\"|o'neil mc-x|\"l1\nl2\"|" \
    "2024-02-29|02/30/2023|12/31/1999 23:59:59|%_\\|=1|Ashcraft"
#define DATES "|2024-02-29|2023-02-28|2023-12-31|2000-01-01|1970-01-01|1969-12-31|2024-01-31|2024-07-16|1582-10-10"
#define MOMENTS                                                                                                        \
    "|2024-02-29 12:00:00|1999-12-31 23:59:59.999999|2000-01-01 00:00:00|1969-07-20 20:17:40.5|"                       \
    "2024-06-30 11:59:29.000250|2023-03-15 00:30:30"
#define EXTREME_INTEGERS "|2147483647|-2147483648|2147483648|9007199254740993|9223372036854775807|-9223372036854775808"
#define EXTREME_DECIMALS                                                                                               \
    "|99999999999999999999.5|-9223372036854775808.5|0.00000000000000000001|99999999999999999999999999999999999999"
#define EXTREME_DOUBLES "|1e15|-999999999999999|1e16|9.3e18|1e308|-1e308|1e-300|5e-324|-0.0"
#define EXTREME_DATES "|0001-01-01|9999-12-31"

static const struct port {
    const char *name, *type;
    family family;
    const char *values, *extremes;
} ports[] = {
    {"i", "type='integer'", NUMBER, INTEGERS, EXTREME_INTEGERS},
    {"j", "type='integer'", NUMBER, INTEGERS, ""},
    {"d", "type='decimal'", NUMBER, DECIMALS, EXTREME_DECIMALS},
    {"c", "type='decimal'", NUMBER, DECIMALS, ""},
    {"m", "type='decimal' scale='2'", NUMBER, MONEY, "|99999999999999999999.99"},
    {"x", "type='double'", NUMBER, DOUBLES, EXTREME_DOUBLES},
    {"s", "", TEXT, TEXTS, "|9223372036854775808|1e400|-1e-400|0.49999999999999999"},
    {"u", "", TEXT, TEXTS, ""},
    {"day", "type='date'", DATE, DATES, EXTREME_DATES},
    {"moment", "type='datetime'", DATE, MOMENTS, "|0001-01-01 00:00:00|9999-12-31 23:59:59.999999"},
};

static const char *const literals[FAMILIES] = {
    [NUMBER] = "NULL|TRUE|FALSE|0|1|2|(-1)|(-2)|3|8|10|100|0.0|0.5|1.50|(-2.5)|0.001|1e0|2.5e-1",
    [TEXT] = "NULL|''|' '|'a'|'X'|'ab'|'0'|'1.5'|'ß'|'é'|'%'|'\\'|'$1'",
    [DATE] = "NULL|TO_DATE('2024-02-29', 'YYYY-MM-DD')|TO_DATE('1999-12-31 12:00', 'YYYY-MM-DD HH24:MI')",
};

/* Arguments that are translated only as constants, by the parameter's name. */
static const struct {
    const char *name, *values;
} constants[] = {
    {"part", "'YYYY'|'MM'|'DD'|'HH24'|'MI'|'SS'|'MS'|'US'|'NS'"},
    {"format", "'YYYY-MM-DD'|'MM/DD/YYYY HH24:MI:SS'|'DD MON YY'|'DAY MONTH'|'YYYYMMDD'|'HH12 AM'|'D DDD J'|'Q WW W'|"
               "'SSSSS.US'|'MM'|'DY, SS.MS'|'YYYY'|'RR'"},
    {"pattern", "'[a-z]+'|'(\\d+)\\.?(\\d*)'|'(?i)(a)(.*)'|'\\s+'|'^.'|'(\\w)(\\w)?.*'|'.*'|'[^0-9]'|'c$'|'(.)\\W'"},
    {"group", "0|1|2"},
    {"whole", "0|1|NULL"},
    {"case", "0|1|NULL"},
    {"truncate", "0|1|NULL"},
    {"comparison", "0|1"},
    {"scale", "0|1|2|6"},
};

static bool one_in(randomiser *r, uint64_t count)
{
    return random_below(&r->seed, count) == 0;
}

static const char *pick(randomiser *r, const char *list)
{
    size_t count = 1;
    for (const char *at = list; *at; at++)
        count += *at == '|';
    for (uint64_t passed = random_below(&r->seed, count); passed; passed--)
        list += strcspn(list, "|") + 1;
    return mw_str_copy(r->arena, (mw_str){list, strcspn(list, "|")});
}

const char *random_ports(randomiser *r)
{
    mw_buf out = {0};
    mw_buf_add_text(&out, "<port name='id'/>");
    for (size_t i = 0; i < MW_COUNT(ports); i++)
        mw_buf_printf(&out, "<port name='%s' %s/>", ports[i].name, ports[i].type);
    return mw_buf_finish(&out, r->arena);
}

const char *random_rows(randomiser *r, size_t count)
{
    mw_buf out = {0};
    mw_buf_add_text(&out, "id");
    for (size_t i = 0; i < MW_COUNT(ports); i++)
        mw_buf_printf(&out, ",%s", ports[i].name);
    for (size_t row = 0; row < count; row++) {
        mw_buf_printf(&out, "\n#%zu#", row);
        for (size_t i = 0; i < MW_COUNT(ports); i++)
            mw_buf_printf(
                &out, ",%s",
                pick(r, r->has_extremes && *ports[i].extremes && one_in(r, 2) ? ports[i].extremes : ports[i].values));
    }
    mw_buf_add_byte(&out, '\n');
    return mw_buf_finish(&out, r->arena);
}

static family any_family(randomiser *r)
{
    return one_in(r, 2) ? NUMBER : one_in(r, 3) ? DATE : TEXT;
}

static const char *atom(randomiser *r, family wanted)
{
    if (one_in(r, 4))
        return pick(r, literals[wanted]);
    for (;;) {
        const struct port *port = &ports[random_below(&r->seed, MW_COUNT(ports))];
        if (port->family == wanted)
            return port->name;
    }
}

static const char *expression(randomiser *r, family wanted, int depth);

static const char *operand(randomiser *r, family wanted, int depth)
{
    return depth == 0 || one_in(r, 2) ? atom(r, wanted) : expression(r, wanted, depth - 1);
}

static const char *operation(randomiser *r, family wanted, int depth)
{
    bool compares = wanted == NUMBER && one_in(r, 4);
    family left = wanted == TEXT || compares ? any_family(r) : NUMBER;
    const char *a = operand(r, left, depth), *b = operand(r, wanted == TEXT ? any_family(r) : left, depth);
    if (wanted == NUMBER && !compares && one_in(r, 8))
        return mw_printf(r->arena, "(%s %s)", pick(r, "-|-|NOT"), a);
    const char *sign = wanted == TEXT ? "||" : pick(r, compares ? "=|<>|<|<=|>|>=" : "+|+|-|-|*|*|/|/|%|AND|OR");
    return mw_printf(r->arena, "(%s %s %s)", a, sign, b);
}

/* These give the type of an argument. */
static bool is_generic(const mw_function *function)
{
    return strstr(" IIF DECODE GREATEST LEAST ERROR ", text_of(" %s ", function->name)) != NULL;
}

static bool gives(const mw_function *function, family wanted)
{
    mw_type type = function->result                             ? function->result
                   : function->params[0].takes == MW_TAKES_DATE ? MW_DATE
                                                                : MW_DOUBLE;
    return is_generic(function) || wanted == (type == MW_STRING ? TEXT : mw_type_is_date(type) ? DATE : NUMBER);
}

/* `compared` is the family of the values that the call compares or converts. */
static const char *argument(randomiser *r, const mw_function *function, const mw_param *param, family wanted,
                            family compared, int depth)
{
    for (size_t i = 0; i < MW_COUNT(constants); i++)
        if (strcmp(constants[i].name, param->name) == 0)
            return pick(r, constants[i].values);
    bool is_searched = strcmp(function->name, "DECODE") == 0 && strstr("value search", param->name);
    switch (param->takes) {
    case MW_TAKES_TEXT:
    case MW_TAKES_BYTES:
        return operand(r, one_in(r, 6) ? any_family(r) : TEXT, depth);
    case MW_TAKES_STRING:
        return operand(r, TEXT, depth);
    case MW_TAKES_DATE:
        return operand(r, DATE, depth);
    case MW_TAKES_SCALAR:
    case MW_TAKES_ANY:
        return operand(r, is_generic(function) && !is_searched ? wanted : compared, depth);
    default:
        return operand(r, NUMBER, depth);
    }
}

static const mw_function *any_function(randomiser *r, family wanted)
{
    size_t count = 0;
    while (mw_function_at(count))
        count++;
    for (;;) {
        const mw_function *function = mw_function_at(random_below(&r->seed, count));
        /* ABORT ends the run, and the clock differs between two runs. */
        if (!function->aggregate && mw_sql_function_support(r->dialect, function).is_translated &&
            strcmp(function->name, "ABORT") != 0 && strcmp(function->name, "SYSTIMESTAMP") != 0 &&
            gives(function, wanted))
            return function;
    }
}

static const char *call(randomiser *r, family wanted, int depth)
{
    const mw_function *function =
        one_in(r, 8) ? mw_function_find(mw_str_of(pick(r, "IIF|DECODE")), NULL) : any_function(r, wanted);
    family compared = any_family(r);
    size_t count;
    do
        count = random_below(&r->seed, MOST_ARGUMENTS + 1);
    while (!mw_function_takes_count(function, count));
    mw_buf out = {0};
    mw_buf_printf(&out, "%s(", function->name);
    for (size_t i = 0; i < count; i++)
        mw_buf_printf(&out, "%s%s", i ? ", " : "",
                      argument(r, function, mw_function_param(function, i, count), wanted, compared, depth));
    mw_buf_add_byte(&out, ')');
    return mw_buf_finish(&out, r->arena);
}

static const char *expression(randomiser *r, family wanted, int depth)
{
    return wanted != DATE && one_in(r, wanted == TEXT ? 6 : 3) ? operation(r, wanted, depth) : call(r, wanted, depth);
}

const char *random_expression(randomiser *r)
{
    family wanted = any_family(r);
    return expression(r, wanted, (int)random_below(&r->seed, DEEPEST));
}
