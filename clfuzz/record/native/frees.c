/* A library of its own, which is preloaded: it shows the recorder what the application frees. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>

__attribute__((visibility("default"))) void (*clfuzz_on_free)(void *memory);

__attribute__((visibility("default"))) void free(void *memory)
{
    static void (*next)(void *);
    static volatile bool is_seeking;
    if (!next && !is_seeking) { /* dlsym may free something itself, which is then lost */
        is_seeking = true;
        next = dlsym(RTLD_NEXT, "free");
    }
    if (clfuzz_on_free)
        clfuzz_on_free(memory);
    if (next)
        next(memory);
}
