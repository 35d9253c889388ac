/* Plausible names, places, categories and numbers of a set shape. None belongs to anyone. */
#include "engine/analysis/invent/values/sample.h"

#include "engine/value/dates/scan.h"

#include <inttypes.h>

enum { LETTERS = 26, CASE_BIT = 'a' - 'A', LONGEST_CODE = 5, LONGEST_FILLER = 1000 };

/* Women and men take turns, as the genders do. */
static const char *const first_names[] = {"Maria", "James",  "Aisha",  "Wei",    "Sofia",  "David",  "Priya", "Omar",
                                          "Emma",  "Carlos", "Yuki",   "Thomas", "Fatima", "Ivan",   "Grace", "Rahul",
                                          "Laura", "Kwame",  "Nina",   "Peter",  "Chloe",  "Hassan", "Julia", "Andre",
                                          "Mei",   "Samuel", "Olivia", "Lucas",  "Zara",   "Brian",  "Elena", "Kenji"};
static const char *const last_names[] = {"Garcia", "Smith",  "Khan",   "Chen",   "Rossi",  "Miller", "Patel",  "Ali",
                                         "Brown",  "Lopez",  "Sato",   "Weber",  "Ahmed",  "Novak",  "Okafor", "Sharma",
                                         "Martin", "Mensah", "Jones",  "Larsen", "Dubois", "Yilmaz", "Silva",  "Taylor",
                                         "Wang",   "Cohen",  "Nguyen", "Costa",  "Evans",  "Kim",    "Petrov"};
static const char *const companies[] = {"Alder Trading",   "Bluefield Foods", "Cedar Logistics", "Dunmore Steel",
                                        "Elmwood Supply",  "Fairway Motors",  "Granite Tools",   "Harbor Textiles",
                                        "Ironbridge Labs", "Juniper Media",   "Kestrel Energy",  "Lakeside Paper"};
static const char *const products[] = {"Laptop",  "Desk lamp", "Monitor",    "Keyboard", "Office chair", "Printer",
                                       "Headset", "Notebook",  "Coffee mug", "Backpack", "Tablet",       "Webcam"};
static const char *const streets[] = {"Main Street", "Oak Avenue",  "Park Road",   "Mill Lane",
                                      "Lake Drive",  "High Street", "Station Road"};
static const char *const descriptions[] = {"Standard order", "Monthly payment", "Annual review", "Balance correction",
                                           "New account",    "Price change",    "Late delivery", "Customer request",
                                           "Refund issued",  "Renewal",         "Transfer in",   "Duplicate entry"};

static const struct place {
    const char *city, *state, *state_code, *postal_code, *country, *country_2, *country_3, *currency;
} places[] = {
    {"Chicago", "Illinois", "IL", "60601", "United States", "US", "USA", "USD"},
    {"Austin", "Texas", "TX", "78701", "United States", "US", "USA", "USD"},
    {"Munich", "Bavaria", "BY", "80331", "Germany", "DE", "DEU", "EUR"},
    {"Seattle", "Washington", "WA", "98101", "United States", "US", "USA", "USD"},
    {"Pune", "Maharashtra", "MH", "411001", "India", "IN", "IND", "INR"},
    {"Denver", "Colorado", "CO", "80202", "United States", "US", "USA", "USD"},
    {"Adelaide", "South Australia", "SA", "5000", "Australia", "AU", "AUS", "AUD"},
    {"New York", "New York", "NY", "10001", "United States", "US", "USA", "USD"},
    {"Monterrey", "Nuevo Leon", "NL", "64000", "Mexico", "MX", "MEX", "MXN"},
    {"Miami", "Florida", "FL", "33130", "United States", "US", "USA", "USD"},
    {"Zurich", "Zurich", "ZH", "8001", "Switzerland", "CH", "CHE", "CHF"},
};

enum { MOST_CHOICES = 6 };

/* A port too narrow for the longest of a list gets their first letters, which differ. */
static const char *const categories[MW_CONTENTS][MOST_CHOICES] = {
    [MW_HOLDS_FLAG] = {"Y", "N"},
    [MW_HOLDS_GENDER] = {"F", "M"},
    [MW_HOLDS_SIGN] = {"+"},
    [MW_HOLDS_STATUS] = {"ACTIVE", "PENDING", "CLOSED"},
    [MW_HOLDS_TYPE] = {"STANDARD", "PREMIUM", "BASIC"},
    [MW_HOLDS_CATEGORY] = {"Office", "Hardware", "Garden", "Books"},
    [MW_HOLDS_DEPARTMENT] = {"Sales", "Finance", "Research", "Marketing", "Operations", "Legal"},
    [MW_HOLDS_JOB] = {"Analyst", "Manager", "Clerk", "Engineer", "Director"},
    [MW_HOLDS_REGION] = {"North", "South", "East", "West"},
    [MW_HOLDS_COLOUR] = {"Red", "Blue", "Green", "White"},
    [MW_HOLDS_UNIT] = {"EA", "KG", "BX"},
    [MW_HOLDS_LANGUAGE] = {"en", "de", "fr"},
};

/* Another person or place is a few rows further on. */
static size_t shifted_row(const mw_sample *sample)
{
    enum { SHIFTS = 9 };
    return sample->row + (sample->meaning.role_seed ? 1 + sample->meaning.role_seed % SHIFTS : 0);
}

static const struct place *place_of(const mw_sample *sample)
{
    return &places[shifted_row(sample) % MW_COUNT(places)];
}

static const char *cut(const mw_sample *sample, const char *text, size_t length)
{
    return mw_str_copy(sample->arena, mw_str_trim((mw_str){text, strnlen(text, length)}));
}

static const char *letters_for(const mw_sample *sample, size_t number)
{
    char *letters = MW_NEW_ARRAY(sample->arena, char, sample->length + 1);
    for (size_t i = sample->length; i-- > 0; number /= LETTERS)
        letters[i] = (char)('A' + number % LETTERS);
    return letters;
}

/* The word gives way to the number, and both to letters. */
static const char *numbered(const mw_sample *sample, const char *word, size_t number)
{
    const char *digits = mw_printf(sample->arena, "%zu", number);
    size_t size = strlen(digits);
    if (size >= sample->length)
        return letters_for(sample, number - 1);
    bool has_room = strlen(word) + size < sample->length;
    return mw_printf(sample->arena, "%s%s%s", cut(sample, word, sample->length - size), has_room ? " " : "", digits);
}

/* Numbered once the list is used up, and where cutting makes it the same as an earlier word. */
static const char *distinct_word(const mw_sample *sample, const char *const *words, size_t count, size_t row)
{
    bool is_new = row < count;
    for (size_t i = 0; is_new && i < row; i++)
        is_new = strncmp(words[i], words[row], sample->length) != 0;
    if (sample->length <= 2)
        return letters_for(sample, row);
    return is_new ? cut(sample, words[row], sample->length) : numbered(sample, words[row % count], row + 1);
}

#define DISTINCT_WORD(sample, words, row) distinct_word(sample, words, MW_COUNT(words), row)

static const char *in_small_letters(char *text)
{
    for (char *at = text; *at; at++)
        *at = (char)(mw_is_ascii_letter(*at) ? *at | CASE_BIT : *at);
    return text;
}

/* The lists differ in length, so pairs repeat only after their product. */
static const char *person(const mw_sample *sample)
{
    size_t row = shifted_row(sample), round = row / (MW_COUNT(first_names) * MW_COUNT(last_names));
    const char *first = first_names[row % MW_COUNT(first_names)], *last = last_names[row % MW_COUNT(last_names)];
    mw_arena *arena = sample->arena;
    mw_content content = sample->meaning.content;
    const char *number = round ? mw_printf(arena, "%zu", round + 1) : "";
    const char *domain = content == MW_HOLDS_EMAIL ? "@example.com" : "";
    const char *text = content == MW_HOLDS_FULL_NAME
                           ? mw_printf(arena, "%s %s%s", first, last, number)
                           : in_small_letters(mw_printf(arena, "%s.%s%s%s", first, last, number, domain));
    if (strlen(text) > sample->length && content != MW_HOLDS_FULL_NAME)
        text = in_small_letters(mw_printf(arena, "%c%c%zu%s", *first, *last, row + 1, domain));
    return strlen(text) <= sample->length ? text : DISTINCT_WORD(sample, last_names, row);
}

static const char *category(const mw_sample *sample, const char *const *choices)
{
    size_t count = 1, longest = strlen(choices[0]);
    for (; count < MOST_CHOICES && choices[count]; count++)
        longest = MW_MAX(longest, strlen(choices[count]));
    /* The first row has the first choice, which is the most ordinary. Later, two flags of a row may differ. */
    size_t row = sample->row, turn = sample->meaning.content == MW_HOLDS_GENDER
                                         ? shifted_row(sample)
                                         : row + (sample->meaning.name_seed >> row % 16 & 1) * (row >= count);
    return cut(sample, choices[turn % count], longest <= sample->length ? longest : 1);
}

static const char *place_word(const mw_sample *sample)
{
    const struct place *place = place_of(sample);
    mw_content content = sample->meaning.content;
    bool is_narrow = sample->length <= LONGEST_CODE;
    if (content == MW_HOLDS_STATE || content == MW_HOLDS_STATE_CODE)
        return is_narrow || content == MW_HOLDS_STATE_CODE ? place->state_code : place->state;
    if (content == MW_HOLDS_COUNTRY && !is_narrow)
        return strlen(place->country) <= sample->length ? place->country : place->country_3;
    if (content == MW_HOLDS_COUNTRY || content == MW_HOLDS_COUNTRY_CODE)
        return sample->length == strlen(place->country_3) ? place->country_3 : place->country_2;
    return content == MW_HOLDS_CITY ? place->city : place->currency;
}

/* In a narrow port, capitals pass for a code. */
static const char *subject_word(const mw_sample *sample)
{
    char *word = mw_strdup(sample->arena, sample->meaning.subject);
    for (char *at = word; *at && (at == word || sample->length <= LONGEST_CODE); at++)
        *at = (char)(*at & ~CASE_BIT);
    return numbered(sample, word, shifted_row(sample) + 1);
}

static const char *or_subject(const mw_sample *sample, const char *text)
{
    return strlen(text) <= sample->length ? text : subject_word(sample);
}

/* As long as an MD5. Multiplying by an odd number keeps the rows apart, and scatters their digits. */
static const char *digest(const mw_sample *sample)
{
    static const uint64_t scatter = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t first = (sample->row + 1) * scatter;
    return cut(sample, mw_printf(sample->arena, "%016" PRIx64 "%016" PRIx64, first, first * scatter), sample->length);
}

const char *mw_sample_words(const mw_sample *sample)
{
    enum { MIDDLE_NAME_SHIFT = 10, FIRST_HOUSE = 12, HOUSES_APART = 7 };
    mw_arena *arena = sample->arena;
    size_t row = shifted_row(sample);
    mw_content content = sample->meaning.content;
    switch (content) {
    case MW_HOLDS_FIRST_NAME:
        return DISTINCT_WORD(sample, first_names, row);
    case MW_HOLDS_MIDDLE_NAME:
        return DISTINCT_WORD(sample, first_names, row + MIDDLE_NAME_SHIFT);
    case MW_HOLDS_LAST_NAME:
        return DISTINCT_WORD(sample, last_names, row);
    case MW_HOLDS_FULL_NAME:
    case MW_HOLDS_USER:
    case MW_HOLDS_EMAIL:
        return person(sample);
    case MW_HOLDS_COMPANY:
        return DISTINCT_WORD(sample, companies, row);
    case MW_HOLDS_PRODUCT:
        return DISTINCT_WORD(sample, products, row);
    case MW_HOLDS_DESCRIPTION:
        return DISTINCT_WORD(sample, descriptions, sample->row + sample->meaning.name_seed % 4);
    case MW_HOLDS_URL:
        return or_subject(sample, mw_printf(arena, "https://example.com/%zu", row + 1));
    case MW_HOLDS_FILE:
        return or_subject(sample, mw_printf(arena, "extract_%zu.csv", row + 1));
    case MW_HOLDS_DIGEST:
        return digest(sample);
    case MW_HOLDS_STREET:
        return cut(sample,
                   mw_printf(arena, "%zu %s", FIRST_HOUSE + HOUSES_APART * row, streets[row % MW_COUNT(streets)]),
                   sample->length);
    case MW_HOLDS_FILLER:
        return mw_printf(arena, "%*s", sample->length > LONGEST_FILLER ? 1 : (int)sample->length, "");
    default:
        break;
    }
    if (content >= MW_HOLDS_CITY && content <= MW_HOLDS_CURRENCY)
        return cut(sample, place_word(sample), sample->length);
    return categories[content][0] ? category(sample, categories[content]) : subject_word(sample);
}

/* 555-0100 to 555-0199 are kept for fiction. No social security or taxpayer number has 9xx before a group below 50,
 * and a card that starts with 9 goes on with a country's number, which 999 is not. */
static const char *shaped_digits(const mw_sample *sample)
{
    enum { LINES = 100, SERIALS = 9999, FIRST_GROUP = 10, GROUPS = 40 };
    static const int area_codes[] = {312, 512, 202, 206, 415, 303, 617, 212, 404, 305, 702};
    size_t row = shifted_row(sample);
    switch (sample->meaning.content) {
    case MW_HOLDS_PHONE:
        return mw_printf(sample->arena, "%d-555-01%02zu", area_codes[row % MW_COUNT(area_codes)],
                         (row + sample->meaning.subject_seed) % LINES);
    case MW_HOLDS_SSN:
        return mw_printf(sample->arena, "900-%zu-%04zu", FIRST_GROUP + row % GROUPS, row % SERIALS + 1);
    case MW_HOLDS_CARD:
        return mw_printf(sample->arena, "999900000000%04zu", row % SERIALS + 1);
    default:
        return place_of(sample)->postal_code;
    }
}

const char *mw_sample_digits(const mw_sample *sample, bool is_punctuated)
{
    const char *shaped = shaped_digits(sample);
    /* A social security number is often a key, and so is spelt one way unless the length says otherwise. */
    bool is_key = sample->meaning.content == MW_HOLDS_SSN;
    if (is_punctuated && (is_key ? strlen(shaped) == sample->length : strlen(shaped) <= sample->length))
        return shaped;
    char *digits = mw_strdup(sample->arena, shaped), *end = digits;
    for (const char *at = shaped; *at; at++)
        if (mw_is_digit(*at))
            *end++ = *at;
    *end = '\0';
    if (sample->meaning.content == MW_HOLDS_POSTAL_CODE)
        return cut(sample, digits, sample->length);
    return end - MW_MIN((size_t)(end - digits), sample->length);
}
