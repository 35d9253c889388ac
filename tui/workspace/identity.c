#include "tui/workspace/identity.h"

#include <sys/stat.h>
#include <xxhash.h>

bool sources_is_file(const mw_node *node)
{
    return node && node->kind->role == MW_SOURCE && !node->owner && mw_given(node->element, "file") &&
           !node_is_invented(node);
}

const mw_node *first_stream(const designer *app)
{
    MW_EACH (node, &app->current->plan->nodes)
        if ((*node)->kind->role == MW_SOURCE && node_is_stream(*node))
            return *node;
    return NULL;
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, strlen(text) + 1, seed);
}

static uint64_t hash_element(const mw_element *element, uint64_t hash)
{
    hash = XXH3_64bits_withSeed(&element->id, sizeof element->id, hash);
    MW_EACH (attribute, &element->attributes)
        if (strcmp(attribute->key, "name") != 0 && strcmp(attribute->key, "description") != 0)
            hash = hash_text(attribute->value, hash_text(attribute->key, hash));
    MW_EACH (child, &element->children)
        hash = hash_element(*child, hash);
    return hash_text(element->text ? element->text : "", hash);
}

uint64_t sources_hash_settings(const mw_element *element)
{
    return hash_element(element, 0);
}

uint64_t sources_hash_state(const mw_node *source)
{
    struct stat file;
    bool has_file = source->location && stat(source->location, &file) == 0;
    uint64_t version = has_file ? (uint64_t)(file.st_size + file.st_mtime) : 0;
    return hash_element(source->element, hash_text(source->location ?: "", version));
}
