/* A Storyloom generator: a model of word trigrams, smoothed by Witten and Bell's method.
 * It trains, continues and scores. Jansson reads and writes its JSON, and is its hash table. */

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "storyloom.h"

#define NAME "ngram"
#define SPACE " \t\r\n"
/* The word before a story's first and after its last. No real word has a space in it. */
#define EDGE "\n"
enum { MAX_ORDER = 3, MAX_WORDS = 80 };

/* An instance is the model: {context: {"total": count, "next": {word: count}}}. */

static StoryloomBytes bytes(const char *text) {
    return (StoryloomBytes){(const uint8_t *)text, text ? strlen(text) : 0};
}

/* `reply` and `answer` take over the value that they are given. */
static StoryloomReply reply(uint32_t failed, json_t *value) {
    StoryloomReply made = {failed, bytes(json_dumps(value, JSON_ENCODE_ANY)), {0, 0}};
    json_decref(value);
    return made;
}

static void free_reply(StoryloomReply made) { free((void *)made.json.ptr); }
static StoryloomReply done(void) { return reply(0, json_null()); }
static StoryloomReply cancelled(void) { return reply(1, json_pack("{ss}", "kind", "cancelled")); }

static StoryloomReply fail(const char *message) {
    return reply(1, json_pack("{ss ss}", "kind", "error", "message", message));
}

static void answer(const StoryloomHost *host, const char *kind, json_t *value) {
    StoryloomReply notice = reply(0, json_pack("{s{so}}", "answer", kind, value));
    host->notify(host->context, notice.json);
    free_reply(notice);
}

/* A seed has 64 bits, which is one more than Jansson's integers hold. */
static json_t *parse(StoryloomBytes json, json_error_t *error) {
    return json_loadb((const char *)json.ptr, json.len, JSON_DECODE_INT_AS_REAL, error);
}

static const char *text_at(json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double number_at(json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* Appends a text's words to a list. */
static json_t *split(json_t *words, const char *text) {
    while (text && *(text += strspn(text, SPACE))) {
        size_t length = strcspn(text, SPACE);
        json_array_append_new(words, json_stringn(text, length));
        text += length;
    }
    return words;
}

static json_t *story_so_far(const char *text) { return split(json_pack("[ss]", EDGE, EDGE), text); }
static const char *word(json_t *words, size_t at) {
    return json_string_value(json_array_get(words, at));
}

/* What followed the `length` words before `at`. With `add`, a new context gets an entry. */
static json_t *context(json_t *model, json_t *words, size_t at, int length, bool add) {
    json_t *key = json_sprintf("%s %s", length > 1 ? word(words, at - 2) : "",
                               length > 0 ? word(words, at - 1) : "");
    json_t *entry = json_object_get(model, json_string_value(key));
    if (!entry && add) {
        entry = json_pack("{s{}}", "next");
        json_object_set_new(model, json_string_value(key), entry);
    }
    json_decref(key);
    return entry;
}

static void count(json_t *object, const char *key) {
    json_object_set_new(object, key, json_integer((json_int_t)number_at(object, key) + 1));
}

static void learn(json_t *model, json_t *story) {
    json_t *words = story_so_far(NULL), *paragraph, *sentence;
    size_t i, j;
    json_array_foreach(json_object_get(story, "paragraphs"), i, paragraph) {
        json_array_foreach(paragraph, j, sentence) split(words, json_string_value(sentence));
    }
    json_array_append_new(words, json_string(EDGE));
    for (size_t at = MAX_ORDER - 1; at < json_array_size(words); at++) {
        for (int length = 0; length < MAX_ORDER; length++) {
            json_t *entry = context(model, words, at, length, true);
            count(entry, "total");
            count(json_object_get(entry, "next"), word(words, at));
        }
    }
    json_decref(words);
}

static StoryloomReply train(json_t *model, json_t *call, const StoryloomHost *host) {
    const char *request = "{\"split\": \"train\", \"rewind\": true}";
    for (size_t batch = 1; batch > 0; request = "{\"split\": \"train\", \"rewind\": false}") {
        if (host->cancelled(host->context)) return cancelled();
        StoryloomReply got =
            host->service(host->context, bytes("corpus"), bytes(request), bytes(""));
        json_t *stories = got.failed ? NULL : parse(got.json, NULL);
        host->free(got);
        if (!stories) return fail("the corpus cannot be read");
        batch = json_array_size(stories);
        for (size_t i = 0; i < batch; i++) learn(model, json_array_get(stories, i));
        json_decref(stories);
    }
    json_t *file = json_sprintf("%s/counts.json", text_at(call, "out"));
    bool failed = json_dump_file(model, json_string_value(file), JSON_COMPACT);
    if (failed) remove(json_string_value(file));
    json_decref(file);
    return failed ? fail("counts.json cannot be written") : done();
}

/* All unknown words count as one, which has a share of what the unigrams set aside. */
static double probability(json_t *model, json_t *words, size_t at, int order) {
    json_t *vocabulary = json_object_get(context(model, words, at, 0, false), "next");
    double chance = 1.0 / (json_object_size(vocabulary) + 1);
    for (int length = 0; length < order; length++) {
        json_t *entry = context(model, words, at, length, false);
        json_t *next = json_object_get(entry, "next");
        double kinds = json_object_size(next), seen = number_at(next, word(words, at));
        if (kinds > 0) chance = (seen + kinds * chance) / (number_at(entry, "total") + kinds);
    }
    return chance;
}

static StoryloomReply score(json_t *model, json_t *call, int order, const StoryloomHost *host) {
    json_t *vocabulary = json_object_get(context(model, NULL, 0, 0, false), "next"), *text;
    size_t i;
    json_array_foreach(json_object_get(call, "texts"), i, text) {
        if (host->cancelled(host->context)) return cancelled();
        json_t *words = story_so_far(text_at(call, "after"));
        size_t first = json_array_size(words);
        split(words, json_string_value(text));
        /* With no context the text is a whole story, so its end is predicted too. */
        if (!text_at(call, "after")) json_array_append_new(words, json_string(EDGE));
        double sum = 0;
        int tokens = 0, unknown = 0;
        for (size_t at = first; at < json_array_size(words); at++, tokens++) {
            sum += log(probability(model, words, at, order));
            unknown += !json_object_get(vocabulary, word(words, at));
        }
        answer(host, "score",
               json_pack("{sf si si}", "score", sum, "tokens", tokens, "unknown", unknown));
        json_decref(words);
    }
    return done();
}

/* Draws a word from those that followed the longest context that the corpus has. */
static const char *draw(json_t *model, json_t *words, int order, uint64_t *state) {
    json_t *entry = NULL, *seen;
    while (!entry && order > 0)
        entry = context(model, words, json_array_size(words), --order, false);
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    double left = ldexp((double)(*state >> 11), -53) * number_at(entry, "total");
    const char *next;
    json_object_foreach(json_object_get(entry, "next"), next, seen) {
        if ((left -= json_number_value(seen)) < 0) return next;
    }
    return EDGE;
}

static bool ends_sentence(const char *text) {
    size_t length = strlen(text);
    while (length > 0 && strchr("\"'", text[length - 1])) length--;
    return length > 0 && strchr(".!?", text[length - 1]);
}

static StoryloomReply suggest(json_t *model, json_t *call, int order, uint64_t state,
                              const StoryloomHost *host) {
    json_t *said = json_object();
    for (int i = 0; i < number_at(call, "count") && !host->cancelled(host->context); i++) {
        json_t *words = story_so_far(text_at(call, "after")), *text = json_string("");
        const char *next = "";
        for (int n = 0; n < MAX_WORDS && !ends_sentence(next); n++) {
            if (!strcmp(next = draw(model, words, order, &state), EDGE)) break;
            json_array_append_new(words, json_string(next));
            json_t *longer = json_sprintf("%s%s%s", json_string_value(text), n ? " " : "", next);
            json_decref(text);
            text = longer;
        }
        if (!json_object_get(said, json_string_value(text))) {
            json_object_set_new(said, json_string_value(text), json_true());
            answer(host, "continuation",
                   json_pack("{sO si sb}", "text", text, "score", 0, "ends_story",
                             !strcmp(next, EDGE)));
        }
        json_decref(text);
        json_decref(words);
    }
    json_decref(said);
    return host->cancelled(host->context) ? cancelled() : done();
}

static StoryloomReply describe(void) {
    json_t *order = json_pack("{ss ss si si si ss s[ss]}", "name", "order", "type", "integer",
                              "min", 1, "max", MAX_ORDER, "default", MAX_ORDER, "help",
                              "How many words an n-gram has", "requests", "continue", "score");
    return reply(0, json_pack("{ss ss ss s[sss] s[o]}", "name", NAME, "version", "1", "about",
                              "Word trigrams", "requests", "train", "continue", "score", "options",
                              order));
}

static StoryloomReply create(StoryloomBytes json, const StoryloomHost *host, void **instance) {
    (void)host;
    json_t *setup = parse(json, NULL);
    const char *folder = text_at(setup, "model");
    json_t *file = json_sprintf("%s/counts.json", folder ? folder : "");
    *instance = folder ? json_load_file(json_string_value(file), 0, NULL) : json_object();
    json_decref(file);
    json_decref(setup);
    return *instance ? done() : fail("the model's counts.json is missing or damaged");
}

static StoryloomReply call(void *model, StoryloomBytes json, const StoryloomHost *host) {
    json_error_t error;
    json_t *asked = parse(json, &error);
    if (!asked) return fail(error.text);
    /* `parse` rounds the seed. A hash (FNV-1a) of the whole call has all of it. */
    uint64_t seed = 14695981039346656037u;
    for (size_t i = 0; i < json.len; i++) seed = (seed ^ json.ptr[i]) * 1099511628211u;
    const char *request = text_at(asked, "request");
    int order = (int)number_at(json_object_get(asked, "options"), "order");
    StoryloomReply outcome = !strcmp(request, "train")   ? train(model, asked, host)
                             : !strcmp(request, "score") ? score(model, asked, order, host)
                                                         : suggest(model, asked, order, seed, host);
    json_decref(asked);
    return outcome;
}

static void destroy(void *model) { json_decref(model); }

const StoryloomPlugin *storyloom_plugin(void) {
    static const StoryloomPlugin table = {
        STORYLOOM_ABI_VERSION, sizeof table, describe, create, call, free_reply, destroy};
    return &table;
}
