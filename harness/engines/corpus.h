/* The inputs that the engines have kept, in OUT/corpus, each named by a hash of itself. Inputs that were made under
 * --class-version or --without carry those in their name, and only a run with the same options sees them. */
#pragma once

#include "fuzz/gen/generate.h"
#include "oracle/failure.h"

typedef struct Corpus Corpus;

/* Also keeps a copy of each input in the folder `pool`, for the engines to read. Returns NULL on failure. */
Corpus *corpus_open(const char *out, const GenOptions *options, const char *pool, GError **error);
void corpus_free(Corpus *corpus);

/* Any thread may call these three. */
bool corpus_add(Corpus *corpus, Bytes input, GError **error);
void corpus_remove(Corpus *corpus, Bytes input);
size_t corpus_size(Corpus *corpus);

/* Removes every input of which the folder has no copy. */
bool corpus_keep_only(Corpus *corpus, const char *folder, GError **error);
