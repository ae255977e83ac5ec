/* The two ways in. A loader that knows layers takes the recorder as one. Any other takes it for a
   driver, and the recorder then hooks the dispatch tables of the real drivers. */
#include "recorder.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLOTS = 256, MOST_PLATFORMS = 16, PLATFORM_VERSION = 0x0901, LAYER_VERSION = 0x4240, LAYER_NAME = 0x4241 };
enum { INVALID_VALUE = -30, OUT_OF_MEMORY = -6, NO_PLATFORM = -1001 };

/* C has no closures, so each hook gets one of 1,024 functions that differ only in their number. */
#define TIMES_4(M, n) M(n##0) M(n##1) M(n##2) M(n##3)
#define TIMES_8(M, n) TIMES_4(M, n) M(n##4) M(n##5) M(n##6) M(n##7)
#define TIMES_32(M, n) TIMES_8(M, n##0) TIMES_8(M, n##1) TIMES_8(M, n##2) TIMES_8(M, n##3)
#define TIMES_64(M, n) TIMES_32(M, n) TIMES_8(M, n##4) TIMES_8(M, n##5) TIMES_8(M, n##6) TIMES_8(M, n##7)
#define TIMES_256(M, n) TIMES_64(M, n##0) TIMES_64(M, n##1) TIMES_64(M, n##2) TIMES_64(M, n##3)
#define TIMES_512(M, n) TIMES_256(M, n) TIMES_64(M, n##4) TIMES_64(M, n##5) TIMES_64(M, n##6) TIMES_64(M, n##7)
#define EACH_HOOK(M) TIMES_512(M, 00) TIMES_512(M, 01)
#define THUNK(n)                                                                                          \
    static word thunk##n(word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, \
                         word k, word l, word m, word o, word p, word q, word r, word s)                 \
    {                                                                                                     \
        return intercept(hooks + n, (word[]){a, b, c, d, e, f, g, h, i, j, k, l, m, o, p, q, r, s});      \
    }
#define ADDRESS(n) thunk##n,

static struct hook hooks[1024];
static size_t hook_count;
#pragma GCC push_options
#pragma GCC optimize("O0") /* which saves three seconds of compiling */
EACH_HOOK(THUNK)
#pragma GCC pop_options
static entry *const thunks[] = {EACH_HOOK(ADDRESS)};

static void *add_hook(struct hook hook)
{
    size_t number = __atomic_fetch_add(&hook_count, 1, __ATOMIC_RELAXED);
    if (number >= sizeof hooks / sizeof *hooks)
        return hook.real;
    hooks[number] = hook;
    return thunks[number];
}

void *unhooked(void *function)
{
    for (size_t number = 0; number < sizeof hooks / sizeof *hooks; number++)
        if (thunks[number] == function)
            return hooks[number].real;
    return function;
}

/* Of a function that is not known, only the name and the bare words are kept. A query changes nothing. */
word hook_extension(const char *name, word real)
{
    if (!real || unhooked(AT(real)) != AT(real) || !strncmp(name, "clGet", 5) || !strncmp(name, "clIcd", 5))
        return real;
    for (size_t number = 0; number < sizeof hooks / sizeof *hooks; number++)
        if (hooks[number].real == AT(real))
            return (word)thunks[number];
    for (const struct function *each = functions; each < functions + KNOWN_FUNCTIONS; each++)
        if (each->slot < 0 && !strcmp(each->name, name))
            return (word)add_hook((struct hook){each, AT(real), NULL, false});
    struct function *function = malloc(sizeof *function);
    if (!function)
        return real;
    *function = (struct function){strdup(name), -1, "", false};
    return (word)add_hook((struct hook){function, AT(real), NULL, false});
}

static bool hook_table(void **table, void *const *real, int slots, bool in_driver)
{
    void **next = calloc(SLOTS, sizeof *next);
    if (!next)
        return false;
    memcpy(next, real, slots * sizeof *next);
    for (const struct function *each = functions; each < functions + KNOWN_FUNCTIONS; each++)
        if (each->slot >= 0 && next[each->slot])
            table[each->slot] = add_hook((struct hook){each, next[each->slot], next, in_driver});
    watch_frees();
    return true;
}

EXPORT int32_t clGetLayerInfo(uint32_t question, size_t room, void *answer, size_t *size)
{
    static const uint32_t version = 100;
    size_t length = question == LAYER_NAME ? sizeof "clfuzz" : sizeof version;
    if ((question != LAYER_NAME && question != LAYER_VERSION) || (answer && room < length))
        return INVALID_VALUE;
    if (answer)
        memcpy(answer, question == LAYER_NAME ? "clfuzz" : (const void *)&version, length);
    if (size)
        *size = length;
    return 0;
}

/* A process may hold two loaders, and each gets a table of its own. */
EXPORT int32_t clInitLayer(uint32_t slots, void *const *real, uint32_t *own_slots, void ***own)
{
    *own_slots = slots < SLOTS ? slots : SLOTS;
    *own = calloc(SLOTS, sizeof **own);
    return *own && hook_table(*own, real, *own_slots, false) ? 0 : OUT_OF_MEMORY;
}

EXPORT int32_t clInitLayerWithProperties(uint32_t slots, void *const *real, uint32_t *own_slots, void ***own,
                                         const void *properties)
{
    (void)properties;
    return clInitLayer(slots, real, own_slots, own);
}

typedef void *finder(const char *name);
typedef int32_t lister(uint32_t room, word *platforms, uint32_t *count);

int32_t platform_info(word platform, word question, word room, void *answer, size_t *size)
{
    return ((query *)(*(void ***)platform)[1])(platform, question, room, answer, size);
}

/* The table of an older driver ends sooner. */
static int slots_of(word platform)
{
    char version[1024] = "";
    platform_info(platform, PLATFORM_VERSION, sizeof version, version, NULL);
    int number = 10 * (version[7] - '0') + version[9] - '0';
    int last = number >= 30   ? F_clCreateImageWithProperties
               : number >= 21 ? F_clGetKernelSubGroupInfo
               : number >= 20 ? F_clSetKernelExecInfo
               : number >= 12 ? F_clCreateFromGLTexture
                              : F_clEnqueueCopyBufferRect;
    return functions[last].slot + 1;
}

static void hook_platform(word platform)
{
    void **table = *(void ***)platform, *first = table[functions[F_clCreateBuffer].slot];
    int slots = slots_of(platform);
    word page = (word)table & -(word)sysconf(_SC_PAGESIZE);
    if (unhooked(first) == first && !mprotect(AT(page), (word)(table + slots) - page, PROT_READ | PROT_WRITE))
        hook_table(table, table, slots, true);
}

static finder *open_driver(const char *path)
{
    void *library = path ? dlopen(path, RTLD_LAZY) : NULL;
    return library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
}

static void hook_driver(finder *find)
{
    lister *list = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    word platforms[MOST_PLATFORMS];
    uint32_t count = 0;
    if (list && !list(0, NULL, &count) && count && count <= MOST_PLATFORMS && !list(count, platforms, NULL))
        while (count--)
            hook_platform(platforms[count]);
}

/* 1 if the module that holds `address` reads the variable that names layers, and 2 if it does not. */
static int seek_layers(struct dl_phdr_info *module, size_t size, void *address)
{
    (void)size;
    const ElfW(Phdr) *first = module->dlpi_phdr, *end = first + module->dlpi_phnum;
    bool holds = false;
    for (const ElfW(Phdr) *part = first; part < end; part++)
        holds |= part->p_type == PT_LOAD && (word)address - module->dlpi_addr - part->p_vaddr < part->p_memsz;
    for (const ElfW(Phdr) *part = first; holds && part < end; part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_R &&
            memmem(AT(module->dlpi_addr + part->p_vaddr), part->p_filesz, "OPENCL_LAYERS", sizeof "OPENCL_LAYERS"))
            return 1;
    return 2 * holds;
}

/* With a target, the recorder offers its platforms. Without one it offers none, and the loader goes on
   to the drivers that it would have had. */
static int32_t list_platforms(uint32_t room, word *platforms, uint32_t *count)
{
    const char *others = getenv("CLFUZZ_DRIVERS");
    finder *target = open_driver(getenv("CLFUZZ_TARGET"));
    if (dl_iterate_phdr(seek_layers, __builtin_return_address(0)) != 1) {
        char *paths = strdup(others ? others : ""), *rest = paths;
        hook_driver(target);
        for (const char *path; paths && (path = strtok_r(rest, ":", &rest));)
            hook_driver(open_driver(path));
        free(paths);
    }
    lister *list = target ? target("clIcdGetPlatformIDsKHR") : NULL;
    if (!list && count)
        *count = 0;
    return list ? list(room, platforms, count) : NO_PLATFORM;
}

EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    if (!strcmp(name, "clIcdGetPlatformIDsKHR"))
        return list_platforms;
    if (!strcmp(name, "clGetPlatformInfo"))
        return platform_info;
    finder *target = open_driver(getenv("CLFUZZ_TARGET"));
    return target ? target(name) : NULL;
}
