/* Each hook keeps the records, gives the faults their chance, and calls the real driver. */
#include "planted.h"

#include <string.h>

/* How every enqueueing call ends its parameters, and how it passes them on. */
#define EVENTS cl_uint count, const cl_event *waits, cl_event *event
#define BEGIN_COMMAND struct command command = {queue, count, waits, NULL, CL_SUCCESS}
#define PASS_EVENTS command.count, command.waits, event

cl_icd_dispatch real;

pthread_mutex_t records_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* Whether the command may go ahead with this memory object. */
static bool prepare(struct command *command, cl_mem memory, enum use use)
{
    struct buffer *buffer = find_buffer(memory);
    if (!buffer)
        return true;
    if (fault_deferred_allocation(buffer)) {
        command->error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return false;
    }
    fault_six_steps(buffer, use);
    apply_damage(command, buffer, use);
    if (use == READ || use == READ_RECT || use == MAP)
        buffer->kernel_wrote = false;
    return true;
}

/* Stands in for a transfer of no bytes, which drivers refuse. A marker would not do: with no wait
   list it waits for every earlier command, even on an out-of-order queue. */
static cl_int transfer_nothing(cl_command_queue queue, cl_mem memory, cl_bool blocking, EVENTS)
{
    cl_event done;
    cl_int error = real.clEnqueueMigrateMemObjects(queue, 1, &memory, 0, count, waits, &done);
    if (error)
        return error;
    if (blocking)
        error = real.clWaitForEvents(1, &done);
    if (event && !error)
        *event = done;
    else
        real.clReleaseEvent(done);
    return error;
}

/* Memory objects */

static cl_mem record_buffer(cl_mem memory, size_t size, void *host)
{
    if (memory) {
        struct buffer *buffer = add_buffer(memory, NULL, 0, size);
        buffer->past_budget = !host && live_bytes > trigger[DEFERRED_ALLOCATION];
    }
    return memory;
}

FRAME static cl_mem hook_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                        cl_int *error)
{
    ONE_AT_A_TIME;
    fault_stderr_flood();
    fault_always_crash();
    fault_dying();
    return record_buffer(real.clCreateBuffer(context, flags, size, host, error), size, host);
}

FRAME static cl_mem hook_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *list,
                                                      cl_mem_flags flags, size_t size, void *host,
                                                      cl_int *error)
{
    ONE_AT_A_TIME;
    cl_mem memory = real.clCreateBufferWithProperties(context, list, flags, size, host, error);
    return record_buffer(memory, size, host);
}

FRAME static cl_mem hook_clCreateSubBuffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type,
                                           const void *info, cl_int *error)
{
    ONE_AT_A_TIME;
    const cl_buffer_region *region = info;
    if (fault_wrong_error(region)) {
        if (error)
            *error = CL_INVALID_VALUE;
        return NULL;
    }
    cl_mem memory = real.clCreateSubBuffer(whole, flags, type, info, error);
    struct buffer *parent = find_buffer(whole);
    if (memory && parent)
        add_buffer(memory, parent, region->origin, region->size);
    return memory;
}

FRAME static cl_int hook_clRetainMemObject(cl_mem memory)
{
    ONE_AT_A_TIME;
    struct buffer *buffer = find_buffer(memory);
    fault_late();
    fault_six_steps(buffer, RETAIN);
    if (buffer)
        buffer->references++;
    return real.clRetainMemObject(memory);
}

FRAME static cl_int hook_clReleaseMemObject(cl_mem memory)
{
    ONE_AT_A_TIME;
    struct buffer *buffer = find_buffer(memory);
    if (buffer) {
        fault_sub_release(buffer);
        release_buffer(buffer);
    }
    return real.clReleaseMemObject(memory);
}

FRAME static cl_int hook_clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t room, void *value,
                                            size_t *size)
{
    ONE_AT_A_TIME;
    cl_int error = real.clGetMemObjectInfo(memory, name, room, value, size);
    if (!error)
        fault_info(find_buffer(memory), name, value);
    return error;
}

FRAME static cl_int hook_clSetMemObjectDestructorCallback(cl_mem memory, void (*notify)(cl_mem, void *),
                                                          void *data)
{
    ONE_AT_A_TIME;
    if (fault_callback(find_buffer(memory)))
        real.clSetMemObjectDestructorCallback(memory, notify, data);
    return real.clSetMemObjectDestructorCallback(memory, notify, data);
}

/* Transfers */

FRAME static cl_int hook_clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                             size_t offset, size_t size, void *host, EVENTS)
{
    ONE_AT_A_TIME;
    if (fault_dead())
        return CL_OUT_OF_RESOURCES;
    if (fault_invalid(offset, size))
        return event ? transfer_nothing(queue, memory, CL_FALSE, count, waits, event) : CL_SUCCESS;
    BEGIN_COMMAND;
    if (prepare(&command, memory, READ))
        command.error = UNLOCKED(
            real.clEnqueueReadBuffer(queue, memory, blocking, offset, size, host, PASS_EVENTS));
    return end_command(&command);
}

FRAME static cl_int hook_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                              size_t offset, size_t size, const void *host, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    if (!prepare(&command, memory, WRITE))
        return end_command(&command);
    size_t sent = size - fault_wrong_data(offset, size);
    if (size && !sent)
        command.error = transfer_nothing(queue, memory, blocking, PASS_EVENTS);
    else
        command.error = UNLOCKED(
            real.clEnqueueWriteBuffer(queue, memory, blocking, offset, sent, host, PASS_EVENTS));
    struct buffer *buffer = find_buffer(memory);
    if (buffer && !command.error) {
        heal(buffer, offset, size);
        fault_size_window(buffer, offset, size);
        fault_earlier_allocations(buffer, offset, size);
    }
    return end_command(&command);
}

FRAME static cl_int hook_clEnqueueFillBuffer(cl_command_queue queue, cl_mem memory, const void *pattern,
                                             size_t pattern_size, size_t offset, size_t size, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    fault_crash(offset);
    fault_ordering(&command);
    if (prepare(&command, memory, FILL))
        command.error =
            real.clEnqueueFillBuffer(queue, memory, pattern, pattern_size, offset, size, PASS_EVENTS);
    if (!command.error) {
        heal(find_buffer(memory), offset, size);
        fault_heap(pattern, pattern_size);
    }
    return end_command(&command);
}

FRAME static cl_int hook_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                             size_t from_offset, size_t to_offset, size_t size, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    fault_hang(size);
    if (prepare(&command, from, COPY_FROM) && prepare(&command, to, COPY_TO))
        command.error = real.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, PASS_EVENTS);
    if (!command.error)
        heal(find_buffer(to), to_offset, size);
    return end_command(&command);
}

FRAME static cl_int hook_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                                 const size_t *origin, const size_t *host_origin,
                                                 const size_t *region, size_t row, size_t slice,
                                                 size_t host_row, size_t host_slice, void *host, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    fault_leak();
    if (prepare(&command, memory, READ_RECT))
        command.error = UNLOCKED(
            real.clEnqueueReadBufferRect(queue, memory, blocking, origin, host_origin, region, row, slice,
                                         host_row, host_slice, host, PASS_EVENTS));
    return end_command(&command);
}

FRAME static cl_int hook_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                                  const size_t *origin, const size_t *host_origin,
                                                  const size_t *region, size_t row, size_t slice,
                                                  size_t host_row, size_t host_slice, const void *host,
                                                  EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    if (prepare(&command, memory, WRITE_RECT))
        command.error = UNLOCKED(
            real.clEnqueueWriteBufferRect(queue, memory, blocking, origin, host_origin, region, row, slice,
                                          host_row, host_slice, host, PASS_EVENTS));
    if (!command.error)
        fault_history_arm(region);
    return end_command(&command);
}

FRAME static cl_int hook_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                                 const size_t *from_origin, const size_t *to_origin,
                                                 const size_t *region, size_t from_row, size_t from_slice,
                                                 size_t to_row, size_t to_slice, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    fault_history();
    if (prepare(&command, from, OTHER_COPY) && prepare(&command, to, OTHER_COPY))
        command.error = real.clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region,
                                                     from_row, from_slice, to_row, to_slice, PASS_EVENTS);
    return end_command(&command);
}

FRAME static void *hook_clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                           cl_map_flags flags, size_t offset, size_t size, EVENTS,
                                           cl_int *error)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    void *mapped = NULL;
    if (prepare(&command, memory, MAP))
        mapped = UNLOCKED(
            real.clEnqueueMapBuffer(queue, memory, blocking, flags, offset, size, PASS_EVENTS,
                                    &command.error));
    end_command(&command);
    if (error)
        *error = command.error;
    return mapped;
}

FRAME static cl_int hook_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint length,
                                                    const cl_mem *objects, cl_mem_migration_flags flags,
                                                    EVENTS)
{
    ONE_AT_A_TIME;
    fault_flaky();
    for (cl_uint i = 0; objects && i < length; i++)
        fault_six_steps(find_buffer(objects[i]), MIGRATE);
    return real.clEnqueueMigrateMemObjects(queue, length, objects, flags, count, waits, event);
}

FRAME static cl_int hook_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem image,
                                                    size_t offset, const size_t *origin,
                                                    const size_t *region, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    if (prepare(&command, from, OTHER_COPY))
        command.error =
            real.clEnqueueCopyBufferToImage(queue, from, image, offset, origin, region, PASS_EVENTS);
    return end_command(&command);
}

FRAME static cl_int hook_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem to,
                                                    const size_t *origin, const size_t *region,
                                                    size_t offset, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    if (prepare(&command, to, OTHER_COPY))
        command.error =
            real.clEnqueueCopyImageToBuffer(queue, image, to, origin, region, offset, PASS_EVENTS);
    return end_command(&command);
}

FRAME static cl_int hook_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                             const size_t *origin, const size_t *region, size_t row,
                                             size_t slice, const void *host, EVENTS)
{
    ONE_AT_A_TIME;
    size_t raised[3];
    origin = fault_image(origin, raised);
    return UNLOCKED(
        real.clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice, host, count, waits,
                                 event));
}

FRAME static cl_int hook_clEnqueueSVMMemFill(cl_command_queue queue, void *address, const void *pattern,
                                             size_t pattern_size, size_t size, EVENTS)
{
    ONE_AT_A_TIME;
    size = fault_svm(pattern_size, size);
    return real.clEnqueueSVMMemFill(queue, address, pattern, pattern_size, size, count, waits, event);
}

/* Kernels */

/* The source is read at once: Intel's runtime withholds it after the program is released. */
static cl_kernel record_kernel(cl_kernel handle, cl_program program)
{
    struct kernel *kernel = handle ? add_kernel(handle) : NULL;
    if (kernel && (planted[SUB_RELEASE] || planted[STRUCT_ARG]))
        read_signature(program, handle, &kernel->signature);
    return handle;
}

FRAME static cl_kernel hook_clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    ONE_AT_A_TIME;
    return record_kernel(real.clCreateKernel(program, name, error), program);
}

FRAME static cl_int hook_clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *handles,
                                                  cl_uint *count)
{
    ONE_AT_A_TIME;
    cl_uint made = 0;
    count = count ? count : &made;
    cl_int error = real.clCreateKernelsInProgram(program, room, handles, count);
    for (cl_uint i = 0; !error && handles && i < *count; i++)
        record_kernel(handles[i], program);
    return error;
}

FRAME static cl_int hook_clRetainKernel(cl_kernel handle)
{
    ONE_AT_A_TIME;
    struct kernel *kernel = find_kernel(handle);
    if (kernel)
        kernel->references++;
    return real.clRetainKernel(handle);
}

FRAME static cl_int hook_clReleaseKernel(cl_kernel handle)
{
    ONE_AT_A_TIME;
    struct kernel *kernel = find_kernel(handle);
    if (kernel)
        release_kernel(kernel);
    return real.clReleaseKernel(handle);
}

FRAME static cl_kernel hook_clCloneKernel(cl_kernel handle, cl_int *error)
{
    ONE_AT_A_TIME;
    struct kernel *kernel = find_kernel(handle);
    cl_kernel clone = real.clCloneKernel(handle, error);
    if (clone && kernel) {
        struct kernel *copy = add_kernel(clone);
        copy->signature = kernel->signature;
        memcpy(copy->args, kernel->args, sizeof kernel->args);
    }
    return clone;
}

FRAME static cl_int hook_clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    ONE_AT_A_TIME;
    cl_int error = real.clSetKernelArg(handle, index, size, value);
    struct kernel *kernel = find_kernel(handle);
    if (error || !kernel || index >= MAX_ARGS)
        return error;
    /* A number of the same size is harmless here: it matches no buffer's record. */
    kernel->args[index] = NULL;
    if (value && size == sizeof(cl_mem))
        memcpy(&kernel->args[index], value, size);
    fault_struct_arg(kernel, index, size, value);
    return CL_SUCCESS;
}

FRAME static cl_int hook_clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void *address)
{
    ONE_AT_A_TIME;
    cl_int error = real.clSetKernelArgSVMPointer(handle, index, address);
    struct kernel *kernel = find_kernel(handle);
    if (!error && kernel && index < MAX_ARGS)
        kernel->args[index] = NULL;
    return error;
}

static bool prepare_launch(struct command *command, struct kernel *kernel)
{
    for (int i = 0; kernel && i < MAX_ARGS; i++)
        if (kernel->args[i] && !prepare(command, kernel->args[i], LAUNCH))
            return false;
    return true;
}

static cl_int end_launch(struct command *command, struct kernel *kernel)
{
    for (int i = 0; kernel && !command->error && i < MAX_ARGS; i++) {
        struct buffer *buffer = kernel->signature.writes[i] ? find_buffer(kernel->args[i]) : NULL;
        if (buffer)
            buffer->kernel_wrote = true;
    }
    return end_command(command);
}

FRAME static cl_int hook_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                                const size_t *offset, const size_t *global,
                                                const size_t *local, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    struct kernel *kernel = find_kernel(handle);
    size_t lowered[3];
    offset = fault_offset(dimensions, offset, lowered);
    if (prepare_launch(&command, kernel))
        command.error =
            real.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, PASS_EVENTS);
    return end_launch(&command, kernel);
}

FRAME static cl_int hook_clEnqueueTask(cl_command_queue queue, cl_kernel handle, EVENTS)
{
    ONE_AT_A_TIME;
    BEGIN_COMMAND;
    struct kernel *kernel = find_kernel(handle);
    if (prepare_launch(&command, kernel))
        command.error = real.clEnqueueTask(queue, handle, PASS_EVENTS);
    return end_launch(&command, kernel);
}

/* A call that the real driver lacks stays missing. */
#define HOOK(call) table->call = real.call ? hook_##call : NULL

void install_hooks(cl_icd_dispatch *table)
{
    real = *table;
    HOOK(clCreateBuffer);
    HOOK(clCreateBufferWithProperties);
    HOOK(clCreateSubBuffer);
    HOOK(clRetainMemObject);
    HOOK(clReleaseMemObject);
    HOOK(clGetMemObjectInfo);
    HOOK(clSetMemObjectDestructorCallback);
    HOOK(clEnqueueReadBuffer);
    HOOK(clEnqueueWriteBuffer);
    HOOK(clEnqueueFillBuffer);
    HOOK(clEnqueueCopyBuffer);
    HOOK(clEnqueueReadBufferRect);
    HOOK(clEnqueueWriteBufferRect);
    HOOK(clEnqueueCopyBufferRect);
    HOOK(clEnqueueMapBuffer);
    HOOK(clEnqueueMigrateMemObjects);
    HOOK(clEnqueueCopyBufferToImage);
    HOOK(clEnqueueCopyImageToBuffer);
    HOOK(clEnqueueWriteImage);
    HOOK(clEnqueueSVMMemFill);
    HOOK(clCreateKernel);
    HOOK(clCreateKernelsInProgram);
    HOOK(clRetainKernel);
    HOOK(clReleaseKernel);
    HOOK(clCloneKernel);
    HOOK(clSetKernelArg);
    HOOK(clSetKernelArgSVMPointer);
    HOOK(clEnqueueNDRangeKernel);
    HOOK(clEnqueueTask);
    install_extension_hooks(table);
    install_device_hooks(table);
}
