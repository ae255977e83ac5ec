/* Faults in unified shared memory, device addresses and command buffers. */
#include "planted.h"

#include <stdlib.h>
#include <string.h>

#define EVENTS cl_uint count, const cl_event *waits, cl_event *event
enum { ALLOCATION_TYPE = 0x419A, NO_ALLOCATION = 0x4196, SHARED = 0x4199 };
enum { INDIRECT_SHARED_ACCESS = 0x4202, DEVICE_POINTERS = 0x5002 };

static cl_icd_dispatch inner;
static cl_platform_id platform;
#define REAL(name, hook) ((__typeof__(&hook))inner.clGetExtensionFunctionAddressForPlatform(platform, #name))

static cl_command_queue_properties properties_of(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    inner.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    return properties;
}

static cl_uint type_of(cl_command_queue queue, const void *pointer)
{
    cl_int (*ask)(cl_context, const void *, cl_uint, size_t, void *, size_t *) =
        inner.clGetExtensionFunctionAddressForPlatform(platform, "clGetMemAllocInfoINTEL");
    cl_context context = NULL;
    cl_uint type = NO_ALLOCATION;
    inner.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    ask(context, pointer, ALLOCATION_TYPE, sizeof type, &type, NULL);
    return type;
}

/* A byte that the last fill wrote, and whether it is wrong just now. */
static cl_uchar *filled;
static cl_command_queue filled_on;
static bool is_stale;

static void mend_the_view(void)
{
    ONE_AT_A_TIME;
    if (is_stale)
        *filled = ~*filled;
    filled = NULL, is_stale = false;
}

static cl_int finish(cl_command_queue queue)
{
    cl_int error = inner.clFinish(queue);
    ONE_AT_A_TIME;
    if (filled && queue == filled_on && !is_stale && fires(USM_TOUCH, true))
        *filled = ~*filled, is_stale = true;
    return error;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *size, const size_t *local, EVENTS)
{
    mend_the_view();
    return inner.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, size, local, count, waits, event);
}

static cl_int free_now(cl_context context, void *pointer)
{
    mend_the_view();
    return REAL(clMemFreeINTEL, free_now)(context, pointer);
}

static cl_int free_blocking(cl_context context, void *pointer)
{
    mend_the_view();
    return REAL(clMemBlockingFreeINTEL, free_blocking)(context, pointer);
}

static void *allocate_on_device(cl_context context, cl_device_id device, const cl_ulong *properties, size_t size,
                                cl_uint alignment, cl_int *error)
{
    if (fires(USM_ALLOCATION, alignment && size >= trigger[USM_ALLOCATION]))
        return *error = CL_INVALID_VALUE, NULL;
    return REAL(clDeviceMemAllocINTEL, allocate_on_device)(context, device, properties, size, alignment, error);
}

static cl_int copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size, EVENTS)
{
    mend_the_view();
    enum fault fault = type_of(queue, from) == NO_ALLOCATION ? USM_WRITE
                       : type_of(queue, to) == NO_ALLOCATION ? USM_READ
                                                             : USM_COPY;
    size -= fires(fault, size >= trigger[fault] && size <= trigger[fault] * 5 / 4);
    return REAL(clEnqueueMemcpyINTEL, copy)(queue, blocking, to, from, size, count, waits, event);
}

static cl_int fill(cl_command_queue queue, void *to, const void *pattern, size_t length, size_t size, EVENTS)
{
    mend_the_view();
    if (planted[USM_TOUCH] && type_of(queue, to) == SHARED)
        filled = to, filled_on = queue;
    size -= length * fires(USM_FILL, size >= trigger[USM_FILL] && size > length);
    return REAL(clEnqueueMemFillINTEL, fill)(queue, to, pattern, length, size, count, waits, event);
}

FRAME static cl_int migrate(cl_command_queue queue, const void *pointer, size_t size, cl_bitfield flags, EVENTS)
{
    if (fires(USM_MIGRATE, size >= trigger[USM_MIGRATE]))
        abort();
    return REAL(clEnqueueMigrateMemINTEL, migrate)(queue, pointer, size, flags, count, waits, event);
}

FRAME static cl_int declare(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    if (fires(ADDRESS_DECLARE, name == DEVICE_POINTERS))
        abort();
    if (fires(USM_INDIRECT, name == INDIRECT_SHARED_ACCESS))
        return CL_INVALID_VALUE;
    return inner.clSetKernelExecInfo(kernel, name, size, value);
}

static cl_command_queue_properties last_recorded_for;

static void *create_buffer(cl_uint count, const cl_command_queue *queues, const cl_ulong *flags, cl_int *error)
{
    last_recorded_for = properties_of(*queues);
    if (fires(COMMAND_BUFFER, flags && last_recorded_for & CL_QUEUE_PROFILING_ENABLE))
        return *error = CL_INVALID_VALUE, NULL;
    return REAL(clCreateCommandBufferKHR, create_buffer)(count, queues, flags, error);
}

FRAME static cl_int finalize(void *buffer)
{
    if (fires(FINALIZE, last_recorded_for & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        abort();
    return REAL(clFinalizeCommandBufferKHR, finalize)(buffer);
}

static void *look_up(cl_platform_id asked, const char *name)
{
    static const struct { const char *name; void *hook; } hooks[] = {
        {"clDeviceMemAllocINTEL", allocate_on_device}, {"clMemFreeINTEL", free_now},
        {"clMemBlockingFreeINTEL", free_blocking}, {"clEnqueueMemcpyINTEL", copy}, {"clEnqueueMemFillINTEL", fill},
        {"clEnqueueMigrateMemINTEL", migrate}, {"clCreateCommandBufferKHR", create_buffer},
        {"clFinalizeCommandBufferKHR", finalize},
    };
    void *found = inner.clGetExtensionFunctionAddressForPlatform(platform = asked, name);
    for (size_t i = 0; found && i < sizeof hooks / sizeof *hooks; i++)
        if (!strcmp(name, hooks[i].name))
            return hooks[i].hook;
    return found;
}

void install_extension_hooks(cl_icd_dispatch *table)
{
    bool is_wanted = false;
    for (int fault = USM_ALLOCATION; fault <= FINALIZE; fault++)
        is_wanted |= planted[fault];
    if (!is_wanted)
        return;
    inner = *table;
    table->clGetExtensionFunctionAddressForPlatform = look_up;
    table->clSetKernelExecInfo = declare;
    table->clEnqueueNDRangeKernel = launch;
    table->clFinish = finish;
}
