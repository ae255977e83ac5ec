/* Runs each body on a thread of its own. They leave the starting line together, so that their calls overlap. */
#define MOST_THREADS 8
typedef struct { void (*body)(void *); void *argument; int *absent; } runner;

static void *at_the_line(void *self) {
    runner *me = self;
    __atomic_sub_fetch(me->absent, 1, __ATOMIC_SEQ_CST);
    for (int spins = 0; __atomic_load_n(me->absent, __ATOMIC_SEQ_CST) > 0; spins++)
        if (spins > 2000) sched_yield(); /* there may be more threads than processors */
    me->body(me->argument);
    return NULL;
}

/* Returns 0 if a thread could not be started. */
static int together(int count, runner *runners) {
    pthread_t threads[MOST_THREADS];
    int absent = count, started = 0;
    for (; started < count; started++) {
        runners[started].absent = &absent;
        if (pthread_create(&threads[started], NULL, at_the_line, &runners[started])) break;
    }
    __atomic_sub_fetch(&absent, count - started, __ATOMIC_SEQ_CST);
    for (int i = 0; i < started; i++) pthread_join(threads[i], NULL);
    return started == count;
}
