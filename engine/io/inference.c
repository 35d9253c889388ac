#include "engine/io/inference.h"

void mw_inference_note(mw_inference *inference, const char *setting, const char *format, ...)
{
    if (!inference->arena)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = mw_vprintf(inference->arena, format, arguments);
    va_end(arguments);
    MW_PUSH(inference->arena, &inference->notes, {setting, text});
}
