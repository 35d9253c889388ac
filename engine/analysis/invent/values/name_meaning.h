/* What a port holds, going by the words of its name. */
#pragma once

#include "engine/base/arena.h"

typedef enum mw_content {
    MW_HOLDS_ANYTHING,
    /* Numbers, also where they are kept as text. */
    MW_HOLDS_KEY,
    MW_HOLDS_SEQUENCE,
    MW_HOLDS_AGE,
    MW_HOLDS_QUANTITY,
    MW_HOLDS_HOURS,
    MW_HOLDS_PRICE,
    MW_HOLDS_AMOUNT,
    MW_HOLDS_SMALL_AMOUNT,
    MW_HOLDS_SALARY,
    MW_HOLDS_PERCENT,
    MW_HOLDS_RATE,
    MW_HOLDS_LEVEL,
    /* Dates and their parts. */
    MW_HOLDS_DATE,
    MW_HOLDS_TIMESTAMP,
    MW_HOLDS_TIME,
    MW_HOLDS_YEAR_MONTH,
    MW_HOLDS_YEAR,
    MW_HOLDS_QUARTER,
    MW_HOLDS_MONTH,
    MW_HOLDS_WEEK,
    MW_HOLDS_DAY,
    MW_HOLDS_MONTH_NAME,
    MW_HOLDS_DAY_NAME,
    /* Digits in a set shape. */
    MW_HOLDS_PHONE,
    MW_HOLDS_SSN,
    MW_HOLDS_CARD,
    MW_HOLDS_POSTAL_CODE,
    /* Words that differ from row to row. */
    MW_HOLDS_FIRST_NAME,
    MW_HOLDS_MIDDLE_NAME,
    MW_HOLDS_LAST_NAME,
    MW_HOLDS_FULL_NAME,
    MW_HOLDS_USER,
    MW_HOLDS_EMAIL,
    MW_HOLDS_URL,
    MW_HOLDS_FILE,
    MW_HOLDS_DIGEST,
    MW_HOLDS_COMPANY,
    MW_HOLDS_PRODUCT,
    MW_HOLDS_STREET,
    MW_HOLDS_DESCRIPTION,
    MW_HOLDS_FILLER,
    /* Categories, whose values repeat. */
    MW_HOLDS_FLAG,
    MW_HOLDS_CITY,
    MW_HOLDS_STATE,
    MW_HOLDS_STATE_CODE,
    MW_HOLDS_COUNTRY,
    MW_HOLDS_COUNTRY_CODE,
    MW_HOLDS_CURRENCY,
    MW_HOLDS_GENDER,
    MW_HOLDS_SIGN,
    MW_HOLDS_STATUS,
    MW_HOLDS_TYPE,
    MW_HOLDS_CATEGORY,
    MW_HOLDS_DEPARTMENT,
    MW_HOLDS_JOB,
    MW_HOLDS_REGION,
    MW_HOLDS_COLOUR,
    MW_HOLDS_UNIT,
    MW_HOLDS_LANGUAGE,
    MW_CONTENTS
} mw_content;

/* Where a date stands among the others of its row. */
typedef enum mw_stage { MW_STAGE_BIRTH, MW_STAGE_START, MW_STAGE_MIDDLE, MW_STAGE_END } mw_stage;

typedef struct mw_name_meaning {
    mw_content content;
    mw_stage stage;
    const char *subject; /* in small letters: "order" for ORDER_ID and for ORDER */
    /* These make the ports of a row differ, so that a test notices when two are swapped. */
    uint32_t name_seed;
    uint32_t subject_seed; /* the same for CUST_ID and CUSTOMER_KEY */
    uint32_t role_seed;    /* 0 but for another person or place, as in MANAGER_NAME and SHIP_CITY */
} mw_name_meaning;

mw_name_meaning mw_meaning_of_name(mw_arena *arena, const char *name);
