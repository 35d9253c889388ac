/* Each version writes past a chunk's last offset rather than test for it, since that branch could not be predicted. */
#include "engine/io/formats/delimited/dialect/offsets.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

static inline __attribute__((always_inline)) uint32_t *list_by_bits(const mw_csv_marks *marks, uint32_t size,
                                                                    uint32_t *offsets)
{
    enum { USUAL = 12, FURTHER = 4 };
    const uint64_t top_bit = UINT64_C(1) << (MW_CHUNK_SIZE - 1);
    for (uint32_t chunk = 0; chunk <= size; chunk += MW_CHUNK_SIZE) {
        uint64_t events = marks++->events;
        uint32_t *next = offsets;
        offsets += __builtin_popcountll(events);
#pragma GCC unroll 12
        for (int i = 0; i < USUAL; i++, events &= events - 1)
            *next++ = chunk + (uint32_t)__builtin_ctzll(events | top_bit);
        while (events)
#pragma GCC unroll 4
            for (int i = 0; i < FURTHER; i++, events &= events - 1)
                *next++ = chunk + (uint32_t)__builtin_ctzll(events | top_bit);
    }
    return offsets;
}

#ifdef __x86_64__

static MW_FOR_AVX2 uint32_t *list_avx2(const mw_csv_marks *marks, uint32_t size, uint32_t *offsets)
{
    return list_by_bits(marks, size, offsets);
}

static MW_FOR_AVX512 uint32_t *list_avx512(const mw_csv_marks *marks, uint32_t size, uint32_t *offsets)
{
    enum { AT_ONCE = sizeof(__m512i) / sizeof *offsets, WORDS_USED = AT_ONCE / sizeof *offsets };
    uint8_t places[MW_CHUNK_SIZE];
    for (size_t i = 0; i < MW_CHUNK_SIZE; i++)
        places[i] = (uint8_t)i;
    const __m512i all_places = _mm512_loadu_si512(places);
    for (uint32_t chunk = 0; chunk <= size; chunk += MW_CHUNK_SIZE) {
        uint64_t events = marks++->events;
        __m512i found = _mm512_maskz_compress_epi8(events, all_places);
        uint32_t *next = offsets;
        offsets += __builtin_popcountll(events);
        do {
            __m512i widened = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(found));
            _mm512_storeu_si512(next, _mm512_add_epi32(widened, _mm512_set1_epi32((int)chunk)));
            found = _mm512_alignr_epi32(found, found, WORDS_USED);
        } while ((next += AT_ONCE) < offsets);
    }
    return offsets;
}

#endif

uint32_t *mw_list_offsets(mw_scanner scanner, const mw_csv_scan *scan, uint32_t *offsets)
{
    const mw_csv_marks *marks = (const mw_csv_marks *)scan->marks.data;
#ifdef __x86_64__
    if (scanner >= MW_SCAN_AVX2)
        return (scanner == MW_SCAN_AVX2 ? list_avx2 : list_avx512)(marks, (uint32_t)scan->size, offsets);
#endif
    (void)scanner;
    return list_by_bits(marks, (uint32_t)scan->size, offsets);
}
