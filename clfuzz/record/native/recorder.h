/* The recorder: what its files share. It needs no OpenCL headers, since every parameter of the API
   travels as one 64-bit word. log.py reads what it writes; docs/formats.md has the layout. */
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))
#define AT(address) ((void *)(address))
#define WORDS(address) ((const word *)(address))

typedef uint64_t word;
enum { MOST_ARGS = 18 };
typedef word entry(word, word, word, word, word, word, word, word, word, word, word, word, word, word,
                   word, word, word, word);
typedef word query(word item, word question, word room, void *answer, size_t *size);

#define FUNCTION(name, slot, kinds, returns_code) F_##name,
enum {
#include "functions.h"
    KNOWN_FUNCTIONS
};
#undef FUNCTION

struct function {
    const char *name;
    int slot; /* in a dispatch table, or -1 */
    const char *kinds; /* see functions.py */
    bool returns_code;
};
extern const struct function functions[];

struct hook {
    const struct function *function;
    entry *real;
    void **next; /* the whole table that `real` is from; NULL for an extension */
    bool in_driver; /* and not in a layer */
};

struct call {
    word id; /* where its record lies */
    int function; /* KNOWN_FUNCTIONS for any other */
    const struct hook *hook;
    word *args, result, event;
    bool blocks;
};

/* Bytes of the host, in rows and slices. */
struct box {
    word start, width, height, depth, row_pitch, slice_pitch;
};

/* What a piece of a call's record holds. Lower numbers are those of parameters. */
enum tag { DATA = 32, SEEN, CHANGED, FREED, UNMAPPED, ANSWER, INCLUDE, DEVICE, KERNEL, BINARY, HEADER };

/* log.c. The lock guards all of the recorder's state, and is never held while the driver runs. */
bool lock(void); /* false, and not locked, once recording has stopped */
bool try_lock(void);
void unlock(void);
word log_call(const struct function *function, const word *args, size_t count);
void log_piece(word call, word tag, word other, const void *data, size_t size);
void log_return(word call, const struct function *function, word result, int32_t code, word event);
word hash(const void *data, size_t size);

/* calls.c */
word intercept(const struct hook *hook, word *args);
word ask(const struct call *call, int function, word item, word question, size_t room, void *answer,
         size_t *size);
bool is_mapped(word start, word size);

/* transfers.c */
void before_transfer(struct call *call);
void after_transfer(struct call *call);
void learn_event(word call, word event);
void watch_frees(void);

/* programs.c */
void before_program(struct call *call);
void after_program(struct call *call);

/* entrances.c */
word hook_extension(const char *name, word real);
void *unhooked(void *function);
int32_t platform_info(word platform, word question, word room, void *answer, size_t *size);
