/* Valid habits that look like mistakes to a careless judge. */
#include "application.h"

#include <pthread.h>
#include <unistd.h>

enum { COUNT = 256, SIZE = 4 * COUNT };

static cl_kernel add;

static void *work(void *unused)
{
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    for (int round = 0; round < 200; round++) {
        cl_int *numbers = counting(COUNT);
        cl_mem buffer = BUFFER(SIZE, NULL);
        cl_event read;
        clEnqueueWriteBuffer(own, buffer, CL_FALSE, 0, SIZE, numbers, 0, NULL, NULL);
        clEnqueueReadBuffer(own, buffer, CL_FALSE, 0, SIZE, numbers, 0, NULL, &read);
        clReleaseMemObject(buffer);
        clWaitForEvents(1, &read);
        clReleaseEvent(read);
        free(numbers);
    }
    return unused;
}

static void threads_that_reuse_addresses(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(threads + i, NULL, work, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

static _Atomic int is_freed;

static void on_written(cl_event event, cl_int status, void *numbers)
{
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    free(numbers);
    is_freed = 1;
}

static void ways_to_learn_of_an_end(cl_mem buffer)
{
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_int *numbers = counting(COUNT), result[COUNT], status;
    cl_event written;
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE, numbers, 0, NULL, &written);
    clFlush(queue);
    do
        clGetEventInfo(written, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    while (status && !usleep(100));
    numbers[0] = 7;

    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE, numbers, 0, NULL, &written);
    clFlush(queue);
    clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, SIZE, result, 1, &written, NULL);
    numbers[1] = 8;

    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE, numbers, 0, NULL, &written);
    clSetEventCallback(written, CL_COMPLETE, on_written, numbers);
    clReleaseEvent(written);
    for (clFlush(queue); !is_freed;)
        usleep(100);
    clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, SIZE, result, 0, NULL, NULL);
}

static void host_memory_as_a_relay(cl_mem buffer)
{
    cl_int relay[COUNT] = {0};
    cl_mem copy = BUFFER(SIZE, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, relay, 0, NULL, NULL);
    clEnqueueWriteBuffer(queue, copy, CL_FALSE, 0, SIZE, relay, 0, NULL, NULL);
    READ(copy, SIZE, relay);

    cl_int there_and_back[COUNT] = {1};
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE, there_and_back, 0, NULL, NULL);
    LAUNCH(queue, add, COUNT);
    READ(buffer, SIZE, there_and_back);

    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, SIZE, relay, 0, NULL, NULL);
    READ(copy, SIZE, relay);
}

static void maps_and_rectangles(cl_mem buffer)
{
    cl_int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL, NULL);
    mapped[5] = -1;
    clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
    cl_int *numbers = counting(COUNT);
    size_t origin[] = {8, 1, 0}, host_origin[] = {4, 2, 0}, region[] = {16, 3, 1};
    clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, origin, host_origin, region, 64, 0, 32, 0, numbers, 0, NULL, NULL);
    numbers[22] = 0; /* between two rows */
    LAUNCH(queue, add, COUNT);
    clFinish(queue);
    clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, region, 32, 0, 64, 0, numbers, 0, NULL, NULL);
    READ(buffer, SIZE, numbers);
}

static void program_that_only_its_kernel_holds(void)
{
    cl_program program;
    size_t size;
    clGetKernelInfo(add, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    clRetainProgram(program);
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = malloc(size);
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    clReleaseProgram(program);
    program = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    clCreateKernelsInProgram(program, 1, &add, NULL);
}

static void events_that_are_never_released(cl_mem buffer)
{
    cl_event first, latest;
    clEnqueueFillBuffer(queue, buffer, "", 1, 0, SIZE, 0, NULL, &first);
    for (int round = 0; round < 1100; round++) {
        clEnqueueMarkerWithWaitList(queue, 1, &first, &latest);
        clWaitForEvents(1, &latest);
    }
    clReleaseEvent(first);
}

int main(void)
{
    start();
    cl_program program = build("kernel void add(global int *a) { a[get_global_id(0)] += STEP; }", "-D STEP=2");
    add = clCreateKernel(program, "add", NULL);
    clReleaseProgram(program);
    program_that_only_its_kernel_holds();
    cl_mem buffer = BUFFER(SIZE, NULL);
    ARG(add, 0, buffer);
    ways_to_learn_of_an_end(buffer);
    host_memory_as_a_relay(buffer);
    maps_and_rectangles(buffer);
    events_that_are_never_released(buffer);
    threads_that_reuse_addresses();
    clReleaseMemObject(NULL);
}
