/* Each hook describes its call to the faults, calls the real driver, and keeps the records. */
#include "bank.h"

#include <string.h>

#define EVENTS cl_uint count, const cl_event *waits, cl_event *event
#define PASS_EVENTS call.count, call.waits, event
#define COMMAND(...) \
    struct call call = {.queue_handle = queue, .count = count, .waits = waits, .event = event, __VA_ARGS__}
#define CONSULT(name) \
    if (consult_faults(&call, CALL_##name)) \
        return call.error
#define CONSULT_FOR_HANDLE(name) \
    if (consult_faults(&call, CALL_##name)) \
        return report(call.error, error), NULL
#define XYZ(array) {(array) ? (array)[0] : 0, (array) ? (array)[1] : 0, (array) ? (array)[2] : 0}

/* The real call, or a stand-in where a fault has taken all that there was to move. */
#define LINEAR(real_call) (call.loses_data && !--size ? move_nothing(&call) : UNLOCKED(real_call))
#define BOX(real_call) \
    (call.loses_data && (region = call.region, !shrink(call.region)) ? move_nothing(&call) \
                                                                     : UNLOCKED(real_call))

#define HOST_POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
#define KERNEL_ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
#define HOST_ACCESS_FLAGS (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)
#define MAX_PATTERN 128

pthread_mutex_t records_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void report(cl_int code, cl_int *error)
{
    if (error)
        *error = code;
}

/* Memory objects */

static cl_mem_flags inherit(cl_mem_flags flags, const struct object *parent)
{
    cl_mem_flags open = HOST_POINTER_FLAGS | (flags & KERNEL_ACCESS_FLAGS ? 0 : KERNEL_ACCESS_FLAGS) |
                        (flags & HOST_ACCESS_FLAGS ? 0 : HOST_ACCESS_FLAGS);
    return flags | (parent->flags & open);
}

static cl_mem record_buffer(cl_mem handle, cl_mem_flags flags, size_t size)
{
    if (handle) {
        struct object *buffer = add(handle, BUFFER);
        buffer->flags = flags;
        buffer->size = size;
        history.made_host_buffer |= (flags & CL_MEM_USE_HOST_PTR) != 0;
        if (size > history.largest_buffer)
            history.largest_buffer = size;
    }
    return handle;
}

static cl_mem hook_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                  cl_int *error)
{
    ONE_AT_A_TIME;
    struct call call = {.flags = flags, .size = size, .pointer = (uintptr_t)host};
    CONSULT_FOR_HANDLE(clCreateBuffer);
    return record_buffer(real.clCreateBuffer(context, flags, size, host, error), flags, size);
}

static cl_mem hook_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *list,
                                                cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    ONE_AT_A_TIME;
    struct call call = {.flags = flags, .size = size, .pointer = (uintptr_t)host};
    CONSULT_FOR_HANDLE(clCreateBuffer);
    cl_mem handle = real.clCreateBufferWithProperties(context, list, flags, size, host, error);
    return record_buffer(handle, flags, size);
}

static cl_mem hook_clCreateSubBuffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type,
                                     const void *info, cl_int *error)
{
    ONE_AT_A_TIME;
    cl_buffer_region region = info ? *(const cl_buffer_region *)info : (cl_buffer_region){0};
    struct call call = {.memory = find(whole), .flags = flags, .offset = region.origin, .size = region.size};
    CONSULT_FOR_HANDLE(clCreateSubBuffer);
    cl_mem handle = real.clCreateSubBuffer(whole, flags, type, info, error);
    if (handle && call.memory->kind) {
        struct object *part = add(handle, BUFFER);
        part->parent = call.memory;
        part->flags = inherit(flags, call.memory);
        part->origin = region.origin;
        part->size = region.size;
        call.memory->children++;
    }
    return handle;
}

static cl_mem record_image(cl_mem handle, cl_mem_flags flags, const cl_image_desc *description)
{
    if (handle) {
        struct object *image = add(handle, IMAGE);
        image->flags = inherit(flags, find(description->buffer));
        image->type = description->image_type;
        image->width = description->image_width;
        real.clGetImageInfo(handle, CL_IMAGE_ELEMENT_SIZE, sizeof(size_t), &image->pixel_size, NULL);
    }
    return handle;
}

static cl_mem hook_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                 const cl_image_desc *description, void *host, cl_int *error)
{
    ONE_AT_A_TIME;
    cl_mem handle = real.clCreateImage(context, flags, format, description, host, error);
    return record_image(handle, flags, description);
}

static cl_mem hook_clCreateImageWithProperties(cl_context context, const cl_mem_properties *list,
                                               cl_mem_flags flags, const cl_image_format *format,
                                               const cl_image_desc *description, void *host, cl_int *error)
{
    ONE_AT_A_TIME;
    cl_mem handle = real.clCreateImageWithProperties(context, list, flags, format, description, host, error);
    return record_image(handle, flags, description);
}

static cl_mem hook_clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                   size_t width, size_t height, size_t row, void *host, cl_int *error)
{
    ONE_AT_A_TIME;
    cl_mem handle = real.clCreateImage2D(context, flags, format, width, height, row, host, error);
    return record_image(handle, flags, &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = width});
}

static cl_mem hook_clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                   size_t width, size_t height, size_t depth, size_t row, size_t slice,
                                   void *host, cl_int *error)
{
    ONE_AT_A_TIME;
    cl_mem handle =
        real.clCreateImage3D(context, flags, format, width, height, depth, row, slice, host, error);
    return record_image(handle, flags, &(cl_image_desc){CL_MEM_OBJECT_IMAGE3D, .image_width = width});
}

static cl_int hook_clRetainMemObject(cl_mem memory)
{
    ONE_AT_A_TIME;
    struct call call = {.memory = find(memory)};
    CONSULT(clRetainMemObject);
    retain(call.memory);
    return real.clRetainMemObject(memory);
}

static cl_int hook_clReleaseMemObject(cl_mem memory)
{
    ONE_AT_A_TIME;
    struct call call = {.memory = find(memory)};
    CONSULT(clReleaseMemObject);
    release(call.memory);
    return real.clReleaseMemObject(memory);
}

static cl_int hook_clSetMemObjectDestructorCallback(cl_mem memory, void (*notify)(cl_mem, void *), void *data)
{
    ONE_AT_A_TIME;
    struct object *object = find(memory);
    object->has_callback = object->kind;
    return real.clSetMemObjectDestructorCallback(memory, notify, data);
}

/* Commands on buffers */

static cl_int hook_clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                                       size_t size, void *host, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.memory = find(memory), .blocking = blocking, .offset = offset, .size = size,
            .pointer = (uintptr_t)host);
    CONSULT(clEnqueueReadBuffer);
    cl_int error = LINEAR(real.clEnqueueReadBuffer(queue, memory, blocking, offset, size, host, PASS_EVENTS));
    return end_command(&call, READ, error);
}

static cl_int hook_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                        size_t offset, size_t size, const void *host, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.memory = find(memory), .blocking = blocking, .offset = offset, .size = size,
            .pointer = (uintptr_t)host);
    CONSULT(clEnqueueWriteBuffer);
    cl_int error =
        LINEAR(real.clEnqueueWriteBuffer(queue, memory, blocking, offset, size, host, PASS_EVENTS));
    return end_command(&call, WRITE, error);
}

static cl_int hook_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                       size_t offset, size_t size, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.source = find(from), .memory = find(to), .source_offset = from_offset, .offset = offset,
            .size = size);
    CONSULT(clEnqueueCopyBuffer);
    cl_int error = LINEAR(real.clEnqueueCopyBuffer(queue, from, to, from_offset, offset, size, PASS_EVENTS));
    return end_command(&call, COPY_TO, error);
}

static const void *pattern_for(const struct call *call, const void *pattern, cl_uchar spoiled[MAX_PATTERN])
{
    if (!call->loses_data || !pattern || !call->pattern_size || call->pattern_size > MAX_PATTERN)
        return pattern;
    memcpy(spoiled, pattern, call->pattern_size);
    spoiled[call->pattern_size - 1] ^= 0x40;
    return spoiled;
}

static cl_int hook_clEnqueueFillBuffer(cl_command_queue queue, cl_mem memory, const void *pattern,
                                       size_t pattern_size, size_t offset, size_t size, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.memory = find(memory), .pattern_size = pattern_size, .offset = offset, .size = size);
    CONSULT(clEnqueueFillBuffer);
    cl_uchar spoiled[MAX_PATTERN];
    pattern = pattern_for(&call, pattern, spoiled);
    cl_int error = real.clEnqueueFillBuffer(queue, memory, pattern, pattern_size, offset, size, PASS_EVENTS);
    return end_command(&call, FILL, error);
}

/* The default slice pitch follows the region, so it is spelled out before a fault shrinks that. */
static void fix_pitches(const struct call *call, size_t *row, size_t *slice)
{
    if (call->loses_data) {
        *row = *row ? *row : call->region[0];
        *slice = *slice ? *slice : *row * call->region[1];
    }
}

static cl_int end_rect(const struct call *call, enum use use, cl_int error)
{
    history.moved_slices |= call->region[2] > 1;
    return end_command(call, use, error);
}

/* In the three rect calls, `source_origin` and `other_row_pitch` are the host's or the source's. */
#define RECT(...) \
    COMMAND(.origin = XYZ(origin), .source_origin = XYZ(other_origin), .region = XYZ(region), \
            .row_pitch = row, .slice_pitch = slice, .other_row_pitch = other_row, __VA_ARGS__)

static cl_int hook_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                           const size_t *origin, const size_t *other_origin,
                                           const size_t *region, size_t row, size_t slice, size_t other_row,
                                           size_t other_slice, void *host, EVENTS)
{
    ONE_AT_A_TIME;
    RECT(.memory = find(memory), .blocking = blocking, .pointer = (uintptr_t)host);
    CONSULT(clEnqueueReadBufferRect);
    fix_pitches(&call, &row, &slice);
    fix_pitches(&call, &other_row, &other_slice);
    cl_int error = BOX(real.clEnqueueReadBufferRect(queue, memory, blocking, origin, other_origin, region, row,
                                                    slice, other_row, other_slice, host, PASS_EVENTS));
    return end_rect(&call, READ, error);
}

static cl_int hook_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                            const size_t *origin, const size_t *other_origin,
                                            const size_t *region, size_t row, size_t slice, size_t other_row,
                                            size_t other_slice, const void *host, EVENTS)
{
    ONE_AT_A_TIME;
    RECT(.memory = find(memory), .blocking = blocking, .pointer = (uintptr_t)host);
    CONSULT(clEnqueueWriteBufferRect);
    fix_pitches(&call, &row, &slice);
    fix_pitches(&call, &other_row, &other_slice);
    cl_int error = BOX(real.clEnqueueWriteBufferRect(queue, memory, blocking, origin, other_origin, region,
                                                     row, slice, other_row, other_slice, host, PASS_EVENTS));
    return end_rect(&call, WRITE, error);
}

static cl_int hook_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                           const size_t *other_origin, const size_t *origin,
                                           const size_t *region, size_t other_row, size_t other_slice,
                                           size_t row, size_t slice, EVENTS)
{
    ONE_AT_A_TIME;
    RECT(.source = find(from), .memory = find(to));
    CONSULT(clEnqueueCopyBufferRect);
    fix_pitches(&call, &row, &slice);
    fix_pitches(&call, &other_row, &other_slice);
    cl_int error = BOX(real.clEnqueueCopyBufferRect(queue, from, to, other_origin, origin, region, other_row,
                                                    other_slice, row, slice, PASS_EVENTS));
    return end_rect(&call, COPY_TO, error);
}

static void *hook_clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                     cl_map_flags flags, size_t offset, size_t size, EVENTS, cl_int *error)
{
    ONE_AT_A_TIME;
    COMMAND(.memory = find(memory), .blocking = blocking, .flags = flags, .offset = offset, .size = size);
    CONSULT_FOR_HANDLE(clEnqueueMapBuffer);
    void *mapped = UNLOCKED(
        real.clEnqueueMapBuffer(queue, memory, blocking, flags, offset, size, PASS_EVENTS, &call.error));
    history.mapped_to_invalidate |= flags == CL_MAP_WRITE_INVALIDATE_REGION;
    report(end_command(&call, MAP, call.error), error);
    return mapped;
}

static cl_int hook_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *mapped, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.memory = find(memory));
    CONSULT(clEnqueueUnmapMemObject);
    return end_command(&call, UNMAP, real.clEnqueueUnmapMemObject(queue, memory, mapped, PASS_EVENTS));
}

static cl_int hook_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint length, const cl_mem *objects,
                                              cl_mem_migration_flags flags, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.memory = find(length && objects ? objects[0] : NULL), .objects = length, .flags = flags);
    CONSULT(clEnqueueMigrateMemObjects);
    cl_int error = real.clEnqueueMigrateMemObjects(queue, length, objects, flags, PASS_EVENTS);
    for (cl_uint i = 0; !error && i < length; i++)
        note_use(&call, find(objects[i]), MIGRATE);
    return end_command(&call, NO_USE, error);
}

/* Commands on images */

#define IMAGE_TRANSFER \
    COMMAND(.memory = find(image), .blocking = blocking, .origin = XYZ(origin), .region = XYZ(region), \
            .row_pitch = row, .slice_pitch = slice, .pointer = (uintptr_t)host)

static cl_int hook_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                      const size_t *origin, const size_t *region, size_t row, size_t slice,
                                      void *host, EVENTS)
{
    ONE_AT_A_TIME;
    IMAGE_TRANSFER;
    CONSULT(clEnqueueReadImage);
    cl_int error =
        BOX(real.clEnqueueReadImage(queue, image, blocking, origin, region, row, slice, host, PASS_EVENTS));
    return end_command(&call, READ, error);
}

static cl_int hook_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                       const size_t *origin, const size_t *region, size_t row, size_t slice,
                                       const void *host, EVENTS)
{
    ONE_AT_A_TIME;
    IMAGE_TRANSFER;
    CONSULT(clEnqueueWriteImage);
    cl_int error =
        BOX(real.clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice, host, PASS_EVENTS));
    return end_command(&call, WRITE, error);
}

static cl_int hook_clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to,
                                      const size_t *from_origin, const size_t *origin, const size_t *region,
                                      EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.source = find(from), .memory = find(to), .source_origin = XYZ(from_origin),
            .origin = XYZ(origin), .region = XYZ(region));
    CONSULT(clEnqueueCopyImage);
    cl_int error = BOX(real.clEnqueueCopyImage(queue, from, to, from_origin, origin, region, PASS_EVENTS));
    return end_command(&call, COPY_TO, error);
}

/* Shared virtual memory */

static cl_int hook_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                                      size_t size, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.blocking = blocking, .pointer = (uintptr_t)to, .size = size);
    CONSULT(clEnqueueSVMMemcpy);
    cl_int error = LINEAR(real.clEnqueueSVMMemcpy(queue, blocking, to, from, size, PASS_EVENTS));
    return end_command(&call, NO_USE, error);
}

static cl_int hook_clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern,
                                       size_t pattern_size, size_t size, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.pointer = (uintptr_t)to, .pattern_size = pattern_size, .size = size);
    CONSULT(clEnqueueSVMMemFill);
    cl_uchar spoiled[MAX_PATTERN];
    pattern = pattern_for(&call, pattern, spoiled);
    cl_int error = real.clEnqueueSVMMemFill(queue, to, pattern, pattern_size, size, PASS_EVENTS);
    return end_command(&call, NO_USE, error);
}

/* Kernels */

static cl_kernel hook_clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    ONE_AT_A_TIME;
    cl_kernel handle = real.clCreateKernel(program, name, error);
    if (handle)
        add(handle, KERNEL);
    return handle;
}

static cl_int hook_clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *handles,
                                            cl_uint *count)
{
    ONE_AT_A_TIME;
    cl_uint made = 0;
    count = count ? count : &made;
    cl_int error = real.clCreateKernelsInProgram(program, room, handles, count);
    for (cl_uint i = 0; !error && handles && i < *count; i++)
        add(handles[i], KERNEL);
    return error;
}

static cl_kernel hook_clCloneKernel(cl_kernel handle, cl_int *error)
{
    ONE_AT_A_TIME;
    const struct object *kernel = find(handle);
    cl_kernel made = real.clCloneKernel(handle, error);
    if (made && kernel->kind == KERNEL) {
        struct object *clone = add(made, KERNEL);
        clone->is_clone = true;
        clone->set_args = kernel->set_args;
        clone->local_args = kernel->local_args;
        memcpy(clone->args, kernel->args, MAX_ARGS * sizeof(cl_mem));
    }
    return made;
}

static cl_int record_arg(struct object *kernel, cl_uint index, const void *memory, bool local, cl_int error)
{
    if (!error && kernel->kind == KERNEL && index < MAX_ARGS) {
        kernel->args[index] = (cl_mem)memory;
        kernel->set_args |= 1u << index;
        kernel->local_args = (kernel->local_args & ~(1u << index)) | (uint32_t)local << index;
        kernel->changed_since_launch = kernel->uses;
    }
    return error;
}

static struct object *find_memory(const void *handle)
{
    struct object *object = find(handle);
    return object->kind == BUFFER || object->kind == IMAGE ? object : &nothing;
}

static cl_int hook_clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    ONE_AT_A_TIME;
    /* A number as large as a handle matches no record, and NULL of that size is taken for a null buffer. */
    cl_mem memory = NULL;
    if (value && size == sizeof memory)
        memcpy(&memory, value, size);
    struct call call = {.kernel = find(handle), .memory = find_memory(memory), .index = index, .size = size,
                        .is_local = !value && size != sizeof memory};
    CONSULT(clSetKernelArg);
    cl_int error = real.clSetKernelArg(handle, index, size, value);
    return record_arg(call.kernel, index, call.memory->handle, call.is_local, error);
}

static cl_int hook_clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void *address)
{
    ONE_AT_A_TIME;
    return record_arg(find(handle), index, NULL, false, real.clSetKernelArgSVMPointer(handle, index, address));
}

/* A launch's `memory` is its first buffer. */
static void describe_args(struct call *call)
{
    for (int i = 0; call->kernel->kind == KERNEL && i < MAX_ARGS; i++) {
        struct object *memory = call->kernel->args[i] ? find_memory(call->kernel->args[i]) : &nothing;
        if (memory->kind) {
            call->memory_args++;
            call->repeats_memory |= memory == call->memory;
            if (!call->memory && memory->kind == BUFFER)
                call->memory = memory;
        }
    }
}

static cl_int end_launch(const struct call *call, cl_int error)
{
    if (!error && call->kernel->kind == KERNEL) {
        call->kernel->uses++;
        call->kernel->changed_since_launch = false;
        for (int i = 0; i < MAX_ARGS; i++)
            if (call->kernel->args[i])
                note_use(call, find_memory(call->kernel->args[i]), LAUNCH);
        if (call->size > history.largest_launch)
            history.largest_launch = call->size;
    }
    return end_command(call, NO_USE, error);
}

static cl_int hook_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                          const size_t *offset, const size_t *global, const size_t *local,
                                          EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.kernel = find(handle), .dimensions = dimensions, .size = 1, .group_size = local != NULL);
    for (cl_uint axis = 0; global && axis < dimensions && axis < 3; axis++) {
        call.origin[axis] = offset ? offset[axis] : 0;
        call.size *= call.region[axis] = global[axis];
        call.group_size *= local ? local[axis] : 0;
    }
    describe_args(&call);
    CONSULT(clEnqueueNDRangeKernel);
    if (call.loses_data && global) {
        size_t lost = local ? local[0] : 1;
        if (global[0] <= lost)
            return end_launch(&call, move_nothing(&call));
        call.region[0] -= lost;
        global = call.region;
    }
    cl_int error = real.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, PASS_EVENTS);
    return end_launch(&call, error);
}

/* Commands that have no faults, but leave their mark on the records */

static cl_int hook_clEnqueueTask(cl_command_queue queue, cl_kernel handle, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.kernel = find(handle));
    consult_faults(&call, NO_CALL);
    return end_launch(&call, real.clEnqueueTask(queue, handle, PASS_EVENTS));
}

static cl_int hook_clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND();
    consult_faults(&call, NO_CALL);
    return end_command(&call, NO_USE, real.clEnqueueMarkerWithWaitList(queue, PASS_EVENTS));
}

static cl_int hook_clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND();
    consult_faults(&call, NO_CALL);
    return end_command(&call, NO_USE, real.clEnqueueBarrierWithWaitList(queue, PASS_EVENTS));
}

static cl_int hook_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
                                      const size_t *origin, const size_t *region, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.memory = find(image));
    consult_faults(&call, NO_CALL);
    return end_command(&call, FILL, real.clEnqueueFillImage(queue, image, colour, origin, region, PASS_EVENTS));
}

static cl_int hook_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                                              const size_t *origin, const size_t *region, EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.source = find(from), .memory = find(to));
    consult_faults(&call, NO_CALL);
    cl_int error = real.clEnqueueCopyBufferToImage(queue, from, to, offset, origin, region, PASS_EVENTS);
    return end_command(&call, COPY_TO, error);
}

static cl_int hook_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                              const size_t *origin, const size_t *region, size_t offset,
                                              EVENTS)
{
    ONE_AT_A_TIME;
    COMMAND(.source = find(from), .memory = find(to));
    consult_faults(&call, NO_CALL);
    cl_int error = real.clEnqueueCopyImageToBuffer(queue, from, to, origin, region, offset, PASS_EVENTS);
    return end_command(&call, COPY_TO, error);
}

static void *hook_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                                    const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                                    EVENTS, cl_int *error)
{
    ONE_AT_A_TIME;
    COMMAND(.memory = find(image), .blocking = blocking, .flags = flags);
    consult_faults(&call, NO_CALL);
    void *mapped = UNLOCKED(real.clEnqueueMapImage(queue, image, blocking, flags, origin, region, row, slice,
                                                   PASS_EVENTS, &call.error));
    report(end_command(&call, MAP, call.error), error);
    return mapped;
}

/* Queues and events */

static cl_command_queue record_queue(cl_command_queue handle)
{
    static uint64_t serial;
    if (handle) {
        struct object *queue = add(handle, QUEUE);
        queue->queue = ++serial;
        queue->is_further = history.live[QUEUE] > 1;
        real.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof queue->flags, &queue->flags, NULL);
        history.made_out_of_order_queue |= (queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    }
    return handle;
}

static cl_command_queue hook_clCreateCommandQueue(cl_context context, cl_device_id device,
                                                  cl_command_queue_properties properties, cl_int *error)
{
    ONE_AT_A_TIME;
    return record_queue(real.clCreateCommandQueue(context, device, properties, error));
}

static cl_command_queue hook_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                                const cl_queue_properties *list, cl_int *error)
{
    ONE_AT_A_TIME;
    return record_queue(real.clCreateCommandQueueWithProperties(context, device, list, error));
}

static cl_int hook_clFinish(cl_command_queue queue)
{
    ONE_AT_A_TIME;
    find(queue)->uses = 0;
    return UNLOCKED(real.clFinish(queue));
}

static cl_event hook_clCreateUserEvent(cl_context context, cl_int *error)
{
    ONE_AT_A_TIME;
    cl_event handle = real.clCreateUserEvent(context, error);
    if (handle)
        history.made_user_event = add(handle, EVENT)->is_open_user_event = true;
    return handle;
}

static cl_int hook_clSetUserEventStatus(cl_event event, cl_int status)
{
    cl_int error = real.clSetUserEventStatus(event, status);
    ONE_AT_A_TIME;
    find(event)->is_open_user_event = false;
    return error;
}

#define COUNT_REFERENCES(Kind, type) \
    static cl_int hook_clRetain##Kind(type handle) \
    { \
        ONE_AT_A_TIME; \
        retain(find(handle)); \
        return real.clRetain##Kind(handle); \
    } \
    static cl_int hook_clRelease##Kind(type handle) \
    { \
        ONE_AT_A_TIME; \
        release(find(handle)); \
        return real.clRelease##Kind(handle); \
    }

COUNT_REFERENCES(CommandQueue, cl_command_queue)
COUNT_REFERENCES(Event, cl_event)
COUNT_REFERENCES(Kernel, cl_kernel)

/* A call that the real driver lacks stays missing. */
#define HOOK(call) table->call = real.call ? hook_##call : NULL

void install_hooks(cl_icd_dispatch *table)
{
    real = *table;
    HOOK(clCreateBuffer);
    HOOK(clCreateBufferWithProperties);
    HOOK(clCreateSubBuffer);
    HOOK(clCreateImage);
    HOOK(clCreateImageWithProperties);
    HOOK(clCreateImage2D);
    HOOK(clCreateImage3D);
    HOOK(clRetainMemObject);
    HOOK(clReleaseMemObject);
    HOOK(clSetMemObjectDestructorCallback);
    HOOK(clEnqueueReadBuffer);
    HOOK(clEnqueueWriteBuffer);
    HOOK(clEnqueueCopyBuffer);
    HOOK(clEnqueueFillBuffer);
    HOOK(clEnqueueReadBufferRect);
    HOOK(clEnqueueWriteBufferRect);
    HOOK(clEnqueueCopyBufferRect);
    HOOK(clEnqueueMapBuffer);
    HOOK(clEnqueueUnmapMemObject);
    HOOK(clEnqueueMigrateMemObjects);
    HOOK(clEnqueueReadImage);
    HOOK(clEnqueueWriteImage);
    HOOK(clEnqueueCopyImage);
    HOOK(clEnqueueSVMMemcpy);
    HOOK(clEnqueueSVMMemFill);
    HOOK(clCreateKernel);
    HOOK(clCreateKernelsInProgram);
    HOOK(clCloneKernel);
    HOOK(clSetKernelArg);
    HOOK(clSetKernelArgSVMPointer);
    HOOK(clEnqueueNDRangeKernel);
    HOOK(clEnqueueTask);
    HOOK(clEnqueueMarkerWithWaitList);
    HOOK(clEnqueueBarrierWithWaitList);
    HOOK(clEnqueueFillImage);
    HOOK(clEnqueueCopyBufferToImage);
    HOOK(clEnqueueCopyImageToBuffer);
    HOOK(clEnqueueMapImage);
    HOOK(clCreateCommandQueue);
    HOOK(clCreateCommandQueueWithProperties);
    HOOK(clFinish);
    HOOK(clCreateUserEvent);
    HOOK(clSetUserEventStatus);
    HOOK(clRetainCommandQueue);
    HOOK(clReleaseCommandQueue);
    HOOK(clRetainEvent);
    HOOK(clReleaseEvent);
    HOOK(clRetainKernel);
    HOOK(clReleaseKernel);
}
