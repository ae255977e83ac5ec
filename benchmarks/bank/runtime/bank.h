/* What the generated faults and the runtime share. */
#ifndef BANK_H
#define BANK_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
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

/* The functions that can have faults. */
enum function {
    NO_CALL, CALL_clCreateBuffer, CALL_clCreateSubBuffer, CALL_clRetainMemObject, CALL_clReleaseMemObject,
    CALL_clEnqueueReadBuffer, CALL_clEnqueueWriteBuffer, CALL_clEnqueueCopyBuffer, CALL_clEnqueueFillBuffer,
    CALL_clEnqueueReadBufferRect, CALL_clEnqueueWriteBufferRect, CALL_clEnqueueCopyBufferRect,
    CALL_clEnqueueMapBuffer, CALL_clEnqueueUnmapMemObject, CALL_clEnqueueMigrateMemObjects,
    CALL_clSetKernelArg, CALL_clEnqueueNDRangeKernel, CALL_clEnqueueReadImage, CALL_clEnqueueWriteImage,
    CALL_clEnqueueCopyImage, CALL_clEnqueueSVMMemcpy, CALL_clEnqueueSVMMemFill, FUNCTION_COUNT
};

/* objects.c: a record of everything that the application holds. */

enum kind { NOTHING, BUFFER, IMAGE, QUEUE, EVENT, KERNEL };
enum use { NO_USE, CREATE, READ, WRITE, COPY_FROM, COPY_TO, FILL, MAP, UNMAP, MIGRATE, LAUNCH };

#define MAX_ARGS 32 /* later arguments go unwatched */

struct object {
    struct object *next;
    const void *handle;
    enum kind kind;
    unsigned references; /* the application's; the driver's count includes pending commands */
    cl_bitfield flags;   /* of memory, with those that it inherits; or a queue's properties */
    uint64_t queue;      /* a queue's serial number; for an event or memory, that of its last command's */
    size_t uses;         /* commands on memory; launches of a kernel; a queue's commands since a wait */
    /* Memory */
    struct object *parent; /* `nothing`, unless it is a sub-buffer */
    size_t origin, size, children, released_children, mappings;
    enum use last_use;
    cl_map_flags last_map;
    bool was_mapped, kernel_wrote, has_callback;
    cl_mem_object_type type;
    size_t width, pixel_size;
    /* Queues and events */
    bool is_further, is_open_user_event;
    /* Kernels */
    bool is_clone, changed_since_launch;
    uint32_t set_args, local_args;
    cl_mem args[];
};

/* Stands for an unknown handle, so that no condition has to test for NULL. It stays all zeros. */
extern struct object nothing;

struct object *find(const void *handle);
struct object *add(const void *handle, enum kind kind);
void retain(struct object *object);
void release(struct object *object);

/* calls.c: one call as the faults see it, and the process's history. */

struct call {
    struct object *queue, *memory, *source, *kernel; /* `memory` is a copy's target */
    cl_bitfield flags;
    size_t offset, source_offset, size, pattern_size, objects, index;
    uintptr_t pointer;
    size_t origin[3], source_origin[3], region[3]; /* a launch's offset and global size too */
    size_t row_pitch, slice_pitch, other_row_pitch;
    size_t dimensions, group_size, memory_args;
    bool is_local, repeats_memory, related;
    /* Commands */
    cl_command_queue queue_handle;
    bool blocking, changes_queue, waits_for_user, waits_for_other_queue;
    cl_uint count;
    const cl_event *waits;
    cl_event *event;
    /* What the faults ask of the hook */
    cl_int error;
    bool loses_data, drops_waits;
};

struct history {
    size_t calls[FUNCTION_COUNT]; /* before the present one */
    enum function last_command;
    size_t live[KERNEL + 1];
    size_t largest_buffer, largest_launch;
    bool made_out_of_order_queue, made_user_event, made_host_buffer, released_sub_buffer;
    bool released_parent_first, moved_slices, mapped_to_invalidate;
};

extern struct history history;
extern cl_icd_dispatch real;

cl_int consult_faults(struct call *call, enum function function);
void note_use(const struct call *call, struct object *memory, enum use use);
cl_int end_command(const struct call *call, enum use use, cl_int error);
cl_int move_nothing(const struct call *call);
bool shrink(size_t region[3]);

/* settings.c */

/* Notes the time, and says whether the fault is to have its effect. */
bool set_off(unsigned fault);

/* The generated file */

extern void (*const faults_of[FUNCTION_COUNT])(struct call *);
extern const unsigned fault_limit; /* above every fault's number */

#endif
