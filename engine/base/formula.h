/* Text that a spreadsheet would work out, or run, if it stood in a cell of a delimited file. */
#pragma once

#include "engine/base/basics.h"

/* What goes before such text, so that it opens as text. */
#define MW_TEXT_MARK '\''

/* Quick, for a row's path: no formula starts with another byte. */
static inline bool mw_may_start_formula(char byte)
{
    static const bool starts[256] = {['='] = true, ['+'] = true,  ['-'] = true,  ['@'] = true,
                                     [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true};
    return starts[(unsigned char)byte];
}

/* Whether the text starts with MW_FORMULA_PATTERN. A signed number, a telephone number, @ann and "- note" do not. */
bool mw_looks_like_formula(mw_str text);

/* For engines that have only regular expressions, in the syntax that Java, RE2 and PCRE share. After any blanks:
 *   = and anything;
 *   + - or @, and somewhere a call, a program's name before |, or a reference to another sheet;
 *   + or -, a cell's address, and then nothing or an operator;
 *   + or -, and a number or a string that is added to, multiplied or joined with something. Telephone numbers have -
 * and /. */
#define MW_FORMULA_PATTERN                                                                                             \
    "[ \\t\\r\\n]*(=|[-+@]([A-Z]{2,} +\\(|[\\s\\S]*([A-Za-z][0-9_.]*([(|]| +\\(\")|![A-Za-z0-9$']))|"                  \
    "[-+][-+( ]*(\\$?[A-Za-z]{1,3}\\$?[0-9]+ *(\\z|[-+*/^&:)])|"                                                       \
    "(\\.?[0-9][-0-9./() ]*|\"[^\"]*\" *)[+*^&] *[-0-9A-Za-z$(\".]))"
