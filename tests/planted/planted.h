/* What the parts of the planted-fault driver share. */
#ifndef PLANTED_H
#define PLANTED_H

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* The records have no locks of their own, so a hook holds this one until it returns. */
extern pthread_mutex_t records_lock;
static inline void unlock_records(pthread_mutex_t **lock) { pthread_mutex_unlock(*lock); }
#define ONE_AT_A_TIME \
    __attribute__((cleanup(unlock_records))) pthread_mutex_t *held = &records_lock; \
    pthread_mutex_lock(held)
/* For a real call that may wait for what another thread has yet to do. */
#define UNLOCKED(real_call) \
    ({ \
        pthread_mutex_unlock(held); \
        __auto_type result = (real_call); \
        pthread_mutex_lock(held); \
        result; \
    })

#define EXPORT __attribute__((visibility("default")))
#define FRAME __attribute__((noinline)) /* keeps its own name in a backtrace */
#define MIB ((size_t)1 << 20)

/* settings.c: which faults are on, and what triggers them. */

enum fault {
    CRASH, HANG, SPIN, WRONG_DATA, WRONG_ERROR, FLAKY, LATE, HISTORY, SIZE_WINDOW, EARLIER_ALLOCATIONS,
    SUB_RELEASE, STRUCT_ARG, OFFSET, DEFERRED_ALLOCATION, ORDERING, IMAGE, SVM, INFO, CALLBACK,
    LEAK, HEAP, INVALID, SIX_STEPS, NO_LOAD, STDERR_FLOOD, ALWAYS_CRASH, DYING,
    USM_ALLOCATION, USM_WRITE, USM_READ, USM_COPY, USM_FILL, USM_TOUCH, USM_MIGRATE, USM_INDIRECT,
    ADDRESS_DECLARE, COMMAND_BUFFER, FINALIZE, SPECIALIZATION, OVERLAP, SLOW_OVERLAP, PARTITION, TWO_DEVICES,
    EARLIER_CONTEXT,
    FAULT_COUNT
};

/* How a call uses a buffer. The first ten are the digits of the trigger of six-steps. */
enum use {
    WRITE, READ, FILL, COPY_FROM, COPY_TO, MAP, MIGRATE, RETAIN, WRITE_RECT, READ_RECT,
    OTHER_COPY, LAUNCH
};

extern bool planted[FAULT_COUNT];
extern size_t trigger[FAULT_COUNT];
extern unsigned offset_dimension;

bool read_settings(void);

/* objects.c: records of the buffers and kernels that the application holds. */

#define MAX_ARGS 256 /* later arguments go unwatched */

struct buffer {
    cl_mem handle;
    unsigned references; /* the application's; the driver's count includes pending commands */
    unsigned children;
    struct buffer *parent;
    size_t origin, size;
    struct damage *damage; /* of the whole family, so never on a sub-buffer */
    bool past_budget;
    bool kernel_wrote;
    unsigned steps_done;
};

struct signature {
    bool has_private_array;
    bool writes[MAX_ARGS];
    bool is_struct[MAX_ARGS];
};

struct kernel {
    cl_kernel handle;
    unsigned references;
    struct signature signature;
    cl_mem args[MAX_ARGS];
};

extern size_t live_bytes;
extern size_t large_buffers_released;

struct buffer *find_buffer(cl_mem handle); /* NULL for an image or a bad handle */
struct buffer *add_buffer(cl_mem handle, struct buffer *parent, size_t origin, size_t size);
struct buffer *root_of(struct buffer *buffer);
void release_buffer(struct buffer *buffer);
struct kernel *find_kernel(cl_kernel handle);
struct kernel *add_kernel(cl_kernel handle);
void release_kernel(struct kernel *kernel);
void *allocate(size_t size);

/* source.c: what a kernel's source says of it. */

void read_signature(cl_program program, cl_kernel kernel, struct signature *signature);

/* damage.c: bytes that a fault has spoiled. */

struct command {
    cl_command_queue queue;
    cl_uint count;
    const cl_event *waits;
    cl_event injected; /* the fill that the command now waits for, if any */
    cl_int error;
};

void add_damage(struct buffer *buffer, size_t offset, size_t size, cl_uchar byte, bool kernels_only);
void heal(struct buffer *buffer, size_t offset, size_t size);
void apply_damage(struct command *command, struct buffer *buffer, enum use use);
cl_int end_command(struct command *command);

/* faults.c: each does nothing unless it is planted. */

void fault_crash(size_t offset);
void fault_hang(size_t size);
bool fault_wrong_data(size_t offset, size_t size);
bool fault_wrong_error(const cl_buffer_region *region);
void fault_flaky(void);
void fault_late(void);
void fault_history_arm(const size_t *region);
void fault_history(void);
void fault_size_window(struct buffer *buffer, size_t offset, size_t size);
void fault_earlier_allocations(struct buffer *buffer, size_t offset, size_t size);
void fault_sub_release(struct buffer *buffer);
void fault_struct_arg(struct kernel *kernel, cl_uint index, size_t size, const void *value);
const size_t *fault_offset(cl_uint dimensions, const size_t *offset, size_t lowered[3]);
bool fault_deferred_allocation(struct buffer *buffer);
void fault_ordering(struct command *command);
const size_t *fault_image(const size_t *origin, size_t raised[3]);
size_t fault_svm(size_t pattern_size, size_t size);
void fault_info(struct buffer *buffer, cl_mem_info name, void *value);
bool fault_callback(struct buffer *buffer);
void fault_leak(void);
void fault_heap(const void *pattern, size_t size);
bool fault_invalid(size_t offset, size_t size);
void fault_six_steps(struct buffer *buffer, enum use use);
void fault_stderr_flood(void);
void fault_always_crash(void);
void fault_dying(void);
bool fault_dead(void);

/* hooks.c: the calls that stand in front of the real driver's. */

extern cl_icd_dispatch real;

void install_hooks(cl_icd_dispatch *table);

/* extensions.c and devices.c: faults with hooks of their own, in front of those. */

bool fires(enum fault fault, bool condition); /* and then says so on standard error */
void install_extension_hooks(cl_icd_dispatch *table);
void install_device_hooks(cl_icd_dispatch *table);

#endif
