/* The ABI of Storyloom's generator plugins, for C11 and C++. docs/abi.md has the messages.
 *
 * A plugin is a dynamic library that exports one function, storyloom_plugin.
 *
 * - UTF-8 JSON carries control, and `data` carries bulk. No bytes end in a NUL.
 * - StoryloomBytes in an argument are lent until the function returns. Copy what you keep.
 * - The side that made a StoryloomReply owns its bytes. The other side reads them, and then passes
 *   the reply to the maker's `free`, once.
 * - No function may throw or longjmp to its caller.
 * - Each table opens with its version and size, so that fields can be added at its end.
 * - The library is never unloaded. After a rebuild, the old and the new one may both be running.
 *
 * Licence: MIT OR Apache-2.0. */

#ifndef STORYLOOM_H
#define STORYLOOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only when an old plugin could no longer work. */
#define STORYLOOM_ABI_VERSION 1

#ifdef _WIN32
#define STORYLOOM_EXPORT __declspec(dllexport)
#else
#define STORYLOOM_EXPORT __attribute__((visibility("default")))
#endif

/* A run of bytes. `ptr` may be null if `len` is 0. */
typedef struct StoryloomBytes {
    const uint8_t *ptr;
    size_t len;
} StoryloomBytes;

/* What a function returns. `failed` is 0, or else `json` is {"kind": ..., "message": ...}. */
typedef struct StoryloomReply {
    uint32_t failed;
    StoryloomBytes json;
    StoryloomBytes data;
} StoryloomReply;

/* The engine's functions. The table is lent until the `create` or `call` that got it returns. */
typedef struct StoryloomHost {
    uint32_t version;
    uint32_t size;

    /* The first argument of each function but `free`. */
    const void *context;

    /* Hands over an answer, progress or a line for the user.
     * Threads: any, also several at once.
     * Memory: `notice` stays the plugin's. */
    void (*notify)(const void *context, StoryloomBytes notice);

    /* Whether to stop, and fail with {"kind": "cancelled"}. Cheap enough to poll often.
     * Threads: any, also several at once.
     * Memory: none changes hands. */
    bool (*cancelled)(const void *context);

    /* Sends a request to the service of that name, and waits for its reply.
     * Threads: any, also several at once. A split of the corpus has one reader at a time.
     * Memory: the arguments stay the plugin's. The reply is the engine's, even if it has failed:
     * pass it to this table's `free`. */
    StoryloomReply (*service)(const void *context, StoryloomBytes name, StoryloomBytes json,
                              StoryloomBytes data);

    /* Frees a reply of `service`.
     * Threads: any, also several at once.
     * Memory: the reply's bytes are gone when it returns. */
    void (*free)(StoryloomReply reply);
} StoryloomHost;

/* A plugin's functions. None may be null. */
typedef struct StoryloomPlugin {
    /* STORYLOOM_ABI_VERSION and sizeof(StoryloomPlugin). */
    uint32_t version;
    uint32_t size;

    /* Replies with the declaration.
     * Threads: any, at any time.
     * Memory: the reply is the plugin's, and comes back to this table's `free`. */
    StoryloomReply (*describe)(void);

    /* Opens a model or a world once, for many calls. For training, `setup` has neither.
     * Threads: any, at any time, so several instances may be opened and used at once.
     * Memory: `setup` and `host` are lent. On success, write any pointer to `instance`: it is the
     * plugin's, and comes back to `destroy`. After a failure nothing comes back but the reply. */
    StoryloomReply (*create)(StoryloomBytes setup, const StoryloomHost *host, void **instance);

    /* Answers one request, passing each result to the host's `notify` as soon as it is found.
     * Threads: any. Calls on one instance overlap only if the plugin declares `concurrent`.
     * Memory: `call` and `host` are lent. The reply comes back to this table's `free`. */
    StoryloomReply (*call)(void *instance, StoryloomBytes call, const StoryloomHost *host);

    /* Frees a reply of `describe`, `create` or `call`, even one that has failed.
     * Threads: any, at any time.
     * Memory: the engine has copied the reply, and does not touch it again. */
    void (*free)(StoryloomReply reply);

    /* Frees an instance.
     * Threads: any, when no call on it is running. A process may end without it.
     * Memory: the engine does not use the instance again. */
    void (*destroy)(void *instance);
} StoryloomPlugin;

/* The entry point.
 * Threads: any, at any time.
 * Memory: the table is the plugin's, and lasts unchanged for as long as the process. */
STORYLOOM_EXPORT const StoryloomPlugin *storyloom_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
