/* Host threads for the worker. Python lays their calls out beforehand, so that none waits for its lock. */
#include <pthread.h>
#include <sched.h>
#include <stdint.h>

#include "../api/together.h"

typedef uint64_t word;
/* Every parameter of the API travels as a word, and a function ignores those that it does not have. */
typedef word function(word, word, word, word, word, word, word, word, word, word, word, word, word, word, word, word);

/* threads.py mirrors both structs. */
typedef struct call {
    word args[16];
    function *entry;
    word step, result;
    int32_t *code; /* where the call leaves its error code, if it has one */
    int64_t expected;
    struct call *next;
} call;

typedef struct {
    call *volatile at; /* the call in progress; afterwards, the one that was refused, if any */
    volatile word is_over;
} thread;

static volatile word *progress;
static thread *crew;
static int crew_size;

void add_word(word *to, const word *from) { *to += *from; }

static void make_calls(void *self) {
    thread *me = self;
    for (call *c; (c = me->at); me->at = c->next) {
        word *a = c->args;
        *progress = c->step;
        c->result = c->entry(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
                             a[14], a[15]);
        if (c->code && *c->code != c->expected) break;
    }
    me->is_over = 1;
    for (thread *other = crew; other < crew + crew_size; other++) { /* if one hangs, the judge learns where */
        call *at = other->at;
        if (at && !other->is_over) *progress = at->step;
    }
}

int run_threads(int count, thread *threads, word *step) {
    runner runners[MOST_THREADS];
    progress = step, crew = threads, crew_size = count;
    for (int i = 0; i < count; i++) runners[i] = (runner){make_calls, &threads[i], 0};
    return together(count, runners);
}
