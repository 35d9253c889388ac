/* Fills a fixed-width field to its width. */
#pragma once

#include "engine/io/formats/fixed_width/fixed_width.h"

static inline void mw_repeat_character(mw_buf *out, mw_str character, size_t count)
{
    if (character.size == 1)
        mw_buf_repeat(out, character.data[0], count);
    else
        while (count--)
            mw_buf_add_str(out, character);
}

static inline void mw_add_padded(mw_buf *out, const mw_fixed_column *to, mw_str text, size_t length)
{
    if (to->is_number && to->pad.data[0] == '0' && text.data[0] == '-') {
        mw_buf_add_byte(out, '-');
        text = (mw_str){text.data + 1, text.size - 1};
    }
    if (to->is_right)
        mw_repeat_character(out, to->pad, to->place.width - length);
    mw_buf_add_str(out, text);
    if (!to->is_right)
        mw_repeat_character(out, to->pad, to->place.width - length);
}

static inline void mw_add_null_field(mw_buf *out, const mw_record_layout *layout, size_t width)
{
    size_t marks = !layout->null_character.size ? 0 : layout->null_repeats ? width : 1;
    mw_repeat_character(out, layout->null_character, marks);
    mw_buf_repeat(out, ' ', width - marks);
}
