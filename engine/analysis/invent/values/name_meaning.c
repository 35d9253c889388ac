/* Splits a port's name into words, and finds the word that says what it holds. */
#include "engine/analysis/invent/values/name_meaning.h"

#include "engine/base/name.h"
#include "engine/value/dates/scan.h"

enum { MOST_WORDS = 12, LONGEST_WORD = 30, SUBJECT_LETTERS = 3 };

/* Lists of words, and the words that are sought in them, have a blank on each side. */
#define NAME " name names nm nme nam "
#define CODE " code cd cde abbr abbrev iso "
#define NUMBER " number num no nbr nr "
#define KEY " id key sk pk fk wid sid skey identifier "
#define DATE " date dt dte dat "
#define MONTH " month mon mth mnth mm mo "
#define YEAR " year yr yyyy ccyy yy fy "
#define PHONE " phone telephone tel ph fax mobile mob cell msisdn "
#define POSTAL " zip postal postcode pincode "
#define COUNTRY " country ctry cntry nation nationality "
#define STATE " state province prov "
#define CURRENCY " currency ccy crncy "
#define DEPARTMENT " department dept division "
#define REGION " region territory zone area district "
#define CATEGORY " category cat catg subcategory segment "
#define COMPANY                                                                                                        \
    " company vendor supplier employer manufacturer merchant organization organisation org brand bank store "
#define PRODUCT " product prod prd item article material "
#define PERSON " customer cust client employee emp student patient member person manager mgr supervisor owner author "
#define STATUS " status stat sts "
#define TYPE " type typ class kind method mode channel "

/* The last word of a name that has a rule decides, by the first of its rules that applies. */
static const struct rule {
    const char *words;
    const char *beside; /* one of these must be the word before or after; or NULL */
    mw_content content;
} rules[] = {
    {" hash md5 checksum digest hashkey hashdiff ", NULL, MW_HOLDS_DIGEST},
    {KEY, " hash md5 ", MW_HOLDS_DIGEST},
    {KEY, DATE, MW_HOLDS_DATE},
    {KEY, " email mail ", MW_HOLDS_EMAIL},
    {KEY, NULL, MW_HOLDS_KEY},

    {NAME, " first given fore f fst frst ", MW_HOLDS_FIRST_NAME},
    {NAME, " middle mid m ", MW_HOLDS_MIDDLE_NAME},
    {NAME, " last family sur l lst maiden ", MW_HOLDS_LAST_NAME},
    {NAME, " user login ", MW_HOLDS_USER},
    {NAME, " file ", MW_HOLDS_FILE},
    {NAME, " city town location loc branch ", MW_HOLDS_CITY},
    {NAME, " street ", MW_HOLDS_STREET},
    {NAME, " d ", MW_HOLDS_DEPARTMENT},
    {NAME, " job role position ", MW_HOLDS_JOB},
    {NAME, " day weekday ", MW_HOLDS_DAY_NAME},
    {NAME, MONTH, MW_HOLDS_MONTH_NAME},
    {NAME, STATE, MW_HOLDS_STATE},
    {NAME, COUNTRY, MW_HOLDS_COUNTRY},
    {NAME, DEPARTMENT, MW_HOLDS_DEPARTMENT},
    {NAME, REGION, MW_HOLDS_REGION},
    {NAME, CATEGORY, MW_HOLDS_CATEGORY},
    {NAME, COMPANY, MW_HOLDS_COMPANY},
    {NAME, PRODUCT, MW_HOLDS_PRODUCT},
    {NAME, PERSON "e c full contact account acct holder agent rep spouse payee ", MW_HOLDS_FULL_NAME},
    {NAME, NULL, MW_HOLDS_ANYTHING},

    {CODE, POSTAL "post pin ", MW_HOLDS_POSTAL_CODE},
    {CODE, STATE "st ", MW_HOLDS_STATE_CODE},
    {CODE, COUNTRY, MW_HOLDS_COUNTRY_CODE},
    {CODE, CURRENCY "curr cur ", MW_HOLDS_CURRENCY},
    {CODE, " gender sex ", MW_HOLDS_GENDER},
    {CODE, STATUS, MW_HOLDS_STATUS},
    {CODE, TYPE, MW_HOLDS_TYPE},
    {NUMBER, PHONE "contact ", MW_HOLDS_PHONE},
    {NUMBER, " ssn security sec ss ", MW_HOLDS_SSN},
    {NUMBER, " card cc ", MW_HOLDS_CARD},
    {NUMBER, " of ", MW_HOLDS_QUANTITY},
    {NUMBER, " line seq sequence row version period ", MW_HOLDS_SEQUENCE},
    {NUMBER, YEAR, MW_HOLDS_YEAR},
    {NUMBER, MONTH, MW_HOLDS_MONTH},
    {NUMBER, " quarter qtr ", MW_HOLDS_QUARTER},
    {NUMBER, " week wk ", MW_HOLDS_WEEK},
    {NUMBER, " day ", MW_HOLDS_DAY},
    {CODE NUMBER " sku ref reference account acct mgr upc ean ", NULL, MW_HOLDS_KEY},
    {" seq sequence version ver rank ", NULL, MW_HOLDS_SEQUENCE},

    {" time tm ", DATE, MW_HOLDS_TIMESTAMP},
    {" at on ", " created updated modified deleted loaded inserted ", MW_HOLDS_TIMESTAMP},
    {" timestamp ts tms tmstmp stamp dttm dtm dts ", NULL, MW_HOLDS_TIMESTAMP},
    {DATE "dob doj birthday yyyymmdd ccyymmdd ", NULL, MW_HOLDS_DATE},
    {" from to until ", " valid eff effective ", MW_HOLDS_DATE},
    {" time tm hhmmss ", NULL, MW_HOLDS_TIME},
    {MONTH, YEAR, MW_HOLDS_YEAR_MONTH},
    {" yyyymm ccyymm ym ", NULL, MW_HOLDS_YEAR_MONTH},
    {YEAR, NULL, MW_HOLDS_YEAR},
    {" quarter qtr ", NULL, MW_HOLDS_QUARTER},
    {MONTH "period ", NULL, MW_HOLDS_MONTH},
    {" week wk ", NULL, MW_HOLDS_WEEK},
    {" day dd ", NULL, MW_HOLDS_DAY},
    {" weekday dow ", NULL, MW_HOLDS_DAY_NAME},

    {" flag flg fl ind indicator sw switch yn active enabled deleted ", NULL, MW_HOLDS_FLAG},
    {" sign ", NULL, MW_HOLDS_SIGN},
    {" filler fill spare reserved unused blank blanks ", NULL, MW_HOLDS_FILLER},
    {" age ", NULL, MW_HOLDS_AGE},
    {" quantity qty count cnt units days months years stock points size duration term ", NULL, MW_HOLDS_QUANTITY},
    {" hours hrs hour minutes mins weight height length width distance score marks ", NULL, MW_HOLDS_HOURS},
    {" rate ", " pay hourly hrly daily unit bill ", MW_HOLDS_PRICE},
    {" price prc cost mrp fare ", NULL, MW_HOLDS_PRICE},
    {" amount amt ", " tax discount disc fee ", MW_HOLDS_SMALL_AMOUNT},
    {" amount amt total tot sum balance bal revenue sales profit pay payment gross net premium budget limit debit "
     "credit ytd spend earnings allowance adjustment adj ",
     NULL, MW_HOLDS_AMOUNT},
    {" tax vat discount disc fee fees charge freight comm commission bonus deduction ded interest ", NULL,
     MW_HOLDS_SMALL_AMOUNT},
    {" salary sal wage wages income ", NULL, MW_HOLDS_SALARY},
    {" percent percentage pct perc ", NULL, MW_HOLDS_PERCENT},
    {" rate ratio factor ", NULL, MW_HOLDS_RATE},
    {" level lvl grade rating priority tier step ", NULL, MW_HOLDS_LEVEL},

    {PHONE, NULL, MW_HOLDS_PHONE},
    {" ssn ssan ", NULL, MW_HOLDS_SSN},
    {" card ", NULL, MW_HOLDS_CARD},
    {POSTAL, NULL, MW_HOLDS_POSTAL_CODE},
    {" address addr ", " email mail ", MW_HOLDS_EMAIL},
    {" email mail ", NULL, MW_HOLDS_EMAIL},
    {" url website link ", NULL, MW_HOLDS_URL},
    {" address addr street ", NULL, MW_HOLDS_STREET},
    {" first ", NAME, MW_HOLDS_FIRST_NAME},
    {" middle mid ", NAME "initial init ", MW_HOLDS_MIDDLE_NAME},
    {" mi initial ", NULL, MW_HOLDS_MIDDLE_NAME},
    {" last ", NAME, MW_HOLDS_LAST_NAME},
    {" user login by ", NULL, MW_HOLDS_USER},
    {" city town location loc ", NULL, MW_HOLDS_CITY},
    {STATE, NULL, MW_HOLDS_STATE},
    {COUNTRY, NULL, MW_HOLDS_COUNTRY},
    {CURRENCY, NULL, MW_HOLDS_CURRENCY},
    {" gender sex ", NULL, MW_HOLDS_GENDER},
    {STATUS, NULL, MW_HOLDS_STATUS},
    {TYPE, NULL, MW_HOLDS_TYPE},
    {" description desc descr dsc ", PRODUCT, MW_HOLDS_PRODUCT},
    {" description desc descr des dsc comment comments remark remarks note notes text txt message msg reason memo ",
     NULL, MW_HOLDS_DESCRIPTION},
    {" job designation occupation position role ", NULL, MW_HOLDS_JOB},
    {" color colour ", NULL, MW_HOLDS_COLOUR},
    {" uom ", NULL, MW_HOLDS_UNIT},
    {" language lang ", NULL, MW_HOLDS_LANGUAGE},
};

/* These say what a port holds only as its last word: CUSTOMER is a name, but CUSTOMER_GROUP is not. */
static const struct rule last_word_rules[] = {
    {CATEGORY, NULL, MW_HOLDS_CATEGORY}, {DEPARTMENT, NULL, MW_HOLDS_DEPARTMENT}, {REGION, NULL, MW_HOLDS_REGION},
    {COMPANY, NULL, MW_HOLDS_COMPANY},   {PRODUCT, NULL, MW_HOLDS_PRODUCT},       {PERSON, NULL, MW_HOLDS_FULL_NAME},
};

typedef struct name_words {
    char words[MOST_WORDS][LONGEST_WORD + sizeof "  "];
    size_t count;
    uint32_t number; /* made of the digits in the name */
} name_words;

static bool is_among(const char *word, const char *list)
{
    return strstr(list, word) != NULL;
}

/* Of a very long name, the last words count. */
static void add_word(name_words *name, const char *letters, size_t size)
{
    if (name->count == MOST_WORDS)
        memmove(name->words[0], name->words[1], --name->count * sizeof name->words[0]);
    char *at = name->words[name->count++];
    *at++ = ' ';
    for (size_t i = 0; i < MW_MIN(size, (size_t)LONGEST_WORD); i++)
        *at++ = (char)(letters[i] | ('a' - 'A'));
    memcpy(at, " ", sizeof " ");
}

/* Old names run words together, as DEPTNO and HIREDATE do. */
static void split_last_word(name_words *name)
{
    static const char *const endings[] = {
        "number", "amount", "salary", "status", "price", "phone", "email", "total", "name", "date", "time", "code",
        "type",   "flag",   "desc",   "year",   "month", "city",  "cost",  "addr",  "num",  "nbr",  "key",  "amt",
        "qty",    "cnt",    "pct",    "flg",    "sal",   "ssn",   "no",    "id",    "cd",   "dt"};
    static const char whole_words[] =
        " update candidate mandate validate overtime postcode pincode paid unpaid prepaid "
        "valid invalid void grid casino capacity ethnicity velocity reversal proposal "
        "disposal appraisal ";
    char word[sizeof name->words[0]];
    memcpy(word, name->words[name->count - 1], sizeof word);
    size_t size = strlen(word) - 2;
    for (size_t i = 0; i < MW_COUNT(endings); i++) {
        size_t ending = strlen(endings[i]), shortest_start = ending > 3 ? 1 : 2;
        if (size < ending + shortest_start || memcmp(word + 1 + size - ending, endings[i], ending) != 0)
            continue;
        if (!is_among(word, whole_words)) {
            name->count--;
            add_word(name, word + 1, size - ending);
            add_word(name, endings[i], ending);
        }
        return;
    }
}

static bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

/* As the C of orderCount, and the N of XMLName. */
static bool starts_word(const char *at)
{
    return is_capital(*at) && (!is_capital(at[-1]) || (at[1] >= 'a' && at[1] <= 'z'));
}

static void split_name(const char *at, name_words *name)
{
    while (*at) {
        const char *start = at++;
        if (mw_is_digit(*start))
            name->number = name->number * 10 + (uint32_t)(*start - '0');
        if (!mw_is_ascii_letter(*start))
            continue;
        while (mw_is_ascii_letter(*at) && !starts_word(at))
            at++;
        add_word(name, start, (size_t)(at - start));
        split_last_word(name);
    }
}

static const struct rule *rule_for(const name_words *name, size_t place, const struct rule *table, size_t count)
{
    for (const struct rule *rule = table; rule < table + count; rule++)
        if (is_among(name->words[place], rule->words) &&
            (!rule->beside || (place && is_among(name->words[place - 1], rule->beside)) ||
             (place + 1 < name->count && is_among(name->words[place + 1], rule->beside))))
            return rule;
    return NULL;
}

/* The first such word, or NULL. */
static const char *word_among(const name_words *name, const char *list)
{
    for (size_t i = 0; i < name->count; i++)
        if (is_among(name->words[i], list))
            return name->words[i];
    return NULL;
}

static mw_stage stage_of(const name_words *name)
{
    if (word_among(name, " birth birthday dob born brth "))
        return MW_STAGE_BIRTH;
    if (word_among(name,
                   " end to thru until exp expiry expire expiration term termination close closed due ship shipped "
                   "delivery delivered update updated upd modified last maturity discharge stop "))
        return MW_STAGE_END;
    return word_among(name, " start strt begin beg from eff effective hire join joining doj open opened create created "
                            "creation insert first issue admission ")
               ? MW_STAGE_START
               : MW_STAGE_MIDDLE;
}

static uint32_t seed_of(mw_str text)
{
    enum { SEEDS = 1000003 };
    return (uint32_t)(mw_name_hash(text) % SEEDS);
}

/* Sets `place` to that of the word that decides. */
static mw_content content_of(const name_words *name, size_t *place)
{
    size_t last = *place = name->count - 1;
    if (last && is_among(name->words[0], " is has "))
        return MW_HOLDS_FLAG;
    /* DAY_OF_MONTH is a day, but AS_OF_DATE a date. */
    for (size_t i = 1; i < last; i++)
        if (is_among(name->words[i], " of ") && !is_among(name->words[i - 1], " as "))
            last = i - 1;
    for (size_t i = last + 1; i-- > 0;) {
        const struct rule *rule = rule_for(name, i, rules, MW_COUNT(rules));
        if (!rule && i == last)
            rule = rule_for(name, i, last_word_rules, MW_COUNT(last_word_rules));
        if (rule) {
            *place = i;
            return name->count == 1 && is_among(name->words[0], NAME) ? MW_HOLDS_FULL_NAME : rule->content;
        }
    }
    return MW_HOLDS_ANYTHING;
}

mw_name_meaning mw_meaning_of_name(mw_arena *arena, const char *name)
{
    name_words words = {0};
    split_name(name, &words);
    if (!words.count)
        add_word(&words, "value", strlen("value"));
    size_t place;
    mw_content content = content_of(&words, &place);
    bool follows_subject = place && is_among(words.words[place], KEY NAME CODE NUMBER);
    mw_str subject = mw_str_trim(mw_str_of(words.words[place - follows_subject]));
    const char *role = word_among(&words, " manager mgr supervisor spouse parent father mother emergency ship shipping "
                                          "dest destination old prev previous prior alt secondary work updated ");
    uint32_t role_seed = (role ? seed_of(mw_str_of(role)) : 0) + (words.number > 1 ? words.number : 0);
    return (mw_name_meaning){
        .content = content,
        .stage = stage_of(&words),
        .subject = mw_str_copy(arena, subject),
        .name_seed = seed_of(mw_str_of(name)),
        .subject_seed = seed_of((mw_str){subject.data, MW_MIN(subject.size, (size_t)SUBJECT_LETTERS)}) + role_seed,
        .role_seed = role_seed};
}
