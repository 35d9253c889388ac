/* Mappings that grow in one direction, for the scaling benchmark. */
#pragma once

#include <stddef.h>
#include <stdio.h>

typedef struct shape {
    const char *name;
    unsigned size; /* the smaller of the two that are measured */
    const char *unit;
    /* Writes the nodes of a mapping, and the in.csv that it reads. Its first source is "in", with a port "c0". */
    void (*write)(FILE *xml, unsigned size);
} shape;

/* NULL past the last. */
const shape *shape_at(size_t index);
/* Writes m.xml and in.csv in the current folder. */
void write_shape(const shape *which, unsigned size);
