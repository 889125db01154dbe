/* A planner in C, that gives every world the same plot.
 * The tests vary it by defining NAME, ABI, ENTRY, STEPS, FAILURE, WAIT, CRASH and FRAGILE. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "storyloom.h"

#ifndef NAME
#define NAME "plotter"
#endif
#ifndef ABI
#define ABI STORYLOOM_ABI_VERSION
#endif
#ifndef ENTRY
#define ENTRY storyloom_plugin
#endif

static StoryloomBytes bytes(const char *text) {
    return (StoryloomBytes){(const uint8_t *)text, strlen(text)};
}
static StoryloomReply reply(uint32_t failed, const char *json) {
    return (StoryloomReply){failed, bytes(json), {0, 0}};
}

static StoryloomReply describe(void) {
    return reply(0, "{\"name\": \"" NAME "\", \"version\": \"9\", \"about\": \"Knows one plot\","
                    "\"requests\": [\"plan\"]}");
}

static StoryloomReply create(StoryloomBytes setup, const StoryloomHost *host, void **instance) {
    (void)setup, (void)host;
    *instance = NULL;
    return reply(0, "null");
}

static StoryloomReply call(void *instance, StoryloomBytes call, const StoryloomHost *host) {
    (void)instance, (void)call, (void)host;
#ifdef CRASH
    if (unlink(CRASH) == 0) abort();
#endif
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

static void free_reply(StoryloomReply reply) { (void)reply; }
static void destroy(void *instance) { (void)instance; }

const StoryloomPlugin *ENTRY(void) {
#ifdef FRAGILE
    abort();
#endif
    static const StoryloomPlugin plugin = {
        ABI, sizeof(StoryloomPlugin), describe, create, call, free_reply, destroy};
    return &plugin;
}
