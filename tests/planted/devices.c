/* Faults that take threads, sub-devices, several contexts or SPIR-V. */
#include "planted.h"

#include <stdlib.h>
#include <unistd.h>

static cl_icd_dispatch inner;
static cl_context newest;

static cl_int specialize(cl_program program, cl_uint id, size_t size, const void *value)
{
    return fires(SPECIALIZATION, size == 8) ? 0 : inner.clSetProgramSpecializationConstant(program, id, size, value);
}

/* OVERLAP is no slower than the real call, so only calls that truly overlap meet here. */
FRAME static cl_mem create_part(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                                cl_int *error)
{
    static int inside;
    int others = __atomic_fetch_add(&inside, 1, __ATOMIC_SEQ_CST);
    if (fires(OVERLAP, others) || fires(SLOW_OVERLAP, others))
        abort();
    if (planted[SLOW_OVERLAP])
        usleep(20000);
    cl_mem part = inner.clCreateSubBuffer(whole, flags, type, region, error);
    __atomic_fetch_sub(&inside, 1, __ATOMIC_SEQ_CST);
    return part;
}

static cl_int partition(cl_device_id device, const cl_device_partition_property *how, cl_uint room,
                        cl_device_id *parts, cl_uint *count)
{
    if (fires(PARTITION, how[0] == CL_DEVICE_PARTITION_BY_COUNTS && how[2]))
        return CL_INVALID_DEVICE;
    return inner.clCreateSubDevices(device, how, room, parts, count);
}

FRAME static cl_event create_user_event(cl_context context, cl_int *error)
{
    cl_uint devices = 1;
    inner.clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof devices, &devices, NULL);
    if (fires(TWO_DEVICES, devices == 2))
        abort();
    return inner.clCreateUserEvent(context, error);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *error)
{
    return newest = inner.clCreateContext(properties, count, devices, notify, data, error);
}

static cl_int release_context(cl_context context)
{
    newest = NULL;
    return inner.clReleaseContext(context);
}

static cl_int migrate(cl_command_queue queue, cl_uint objects, const cl_mem *memory, cl_mem_migration_flags flags,
                      cl_uint count, const cl_event *waits, cl_event *event)
{
    cl_context own = NULL;
    inner.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof own, &own, NULL);
    if (fires(EARLIER_CONTEXT, newest && own != newest))
        return CL_INVALID_CONTEXT;
    return inner.clEnqueueMigrateMemObjects(queue, objects, memory, flags, count, waits, event);
}

void install_device_hooks(cl_icd_dispatch *table)
{
    inner = *table;
    if (planted[SPECIALIZATION])
        table->clSetProgramSpecializationConstant = specialize;
    if (planted[OVERLAP] || planted[SLOW_OVERLAP])
        table->clCreateSubBuffer = create_part;
    if (planted[PARTITION])
        table->clCreateSubDevices = partition;
    if (planted[TWO_DEVICES])
        table->clCreateUserEvent = create_user_event;
    if (planted[EARLIER_CONTEXT]) {
        table->clCreateContext = create_context;
        table->clReleaseContext = release_context;
        table->clEnqueueMigrateMemObjects = migrate;
    }
}
