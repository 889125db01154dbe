/* A planner in C, written from docs/plugins.md, that gives every world the same plot.
 * The tests vary it by defining NAME, ABI, ENTRY, STEPS, FAILURE and WAIT. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#ifndef NAME
#define NAME "plotter"
#endif
#ifndef ABI
#define ABI 1
#endif
#ifndef ENTRY
#define ENTRY storyloom_plugin
#endif

typedef struct { const uint8_t *ptr; size_t len; } Bytes;
typedef struct { uint32_t failed; Bytes json, data; } Reply;

typedef struct {
    uint32_t version, size;
    const void *context;
    void (*notify)(const void *context, Bytes notice);
    bool (*cancelled)(const void *context);
    Reply (*service)(const void *context, Bytes name, Bytes json, Bytes data);
    void (*free)(Reply reply);
} Host;

typedef struct {
    uint32_t version, size;
    Reply (*describe)(void);
    Reply (*create)(Bytes setup, const Host *host, void **instance);
    Reply (*call)(void *instance, Bytes call, const Host *host);
    void (*free)(Reply reply);
    void (*destroy)(void *instance);
} Plugin;

static Bytes bytes(const char *text) { return (Bytes){(const uint8_t *)text, strlen(text)}; }
static Reply reply(uint32_t failed, const char *json) { return (Reply){failed, bytes(json), {0, 0}}; }

static Reply describe(void) {
    return reply(0, "{\"name\": \"" NAME "\", \"version\": \"9\", \"about\": \"Knows one plot\","
                    "\"requests\": [\"plan\"]}");
}

static Reply create(Bytes setup, const Host *host, void **instance) {
    *instance = NULL;
    return reply(0, "null");
}

static Reply call(void *instance, Bytes call, const Host *host) {
#ifdef STEPS
    host->notify(host->context, bytes("{\"answer\": {\"plan\": {\"steps\": " STEPS "}}}"));
#endif
#if defined(WAIT)
    host->notify(host->context, bytes("{\"log\": \"waiting\"}"));
    while (!host->cancelled(host->context)) usleep(5000);
    return reply(1, "{\"kind\": \"cancelled\"}");
#elif defined(FAILURE)
    return reply(1, "{\"kind\": \"" FAILURE "\", \"message\": \"that is all I know\"}");
#else
    return reply(0, "null");
#endif
}

static void free_reply(Reply reply) {}
static void destroy(void *instance) {}

const Plugin *ENTRY(void) {
    static const Plugin plugin = {ABI, sizeof(Plugin), describe, create, call, free_reply, destroy};
    return &plugin;
}
