/* The argument names a mistake. A comment with that name marks the call that should be blamed. */
#include "application.h"

#include <signal.h>
#include <unistd.h>

#define WHEN(name) if (!strcmp(words[1], name))
#define LATER(verb, queue, host) clEnqueue##verb##Buffer(queue, buffer, CL_FALSE, 0, SIZE, host, 0, NULL, NULL)

enum { COUNT = 64, SIZE = 4 * COUNT };

static cl_kernel kernel_on(cl_mem buffer, const char *source, const char *options)
{
    cl_kernel kernel = clCreateKernel(build(source, options), "k", NULL);
    ARG(kernel, 0, buffer);
    return kernel;
}

static void in_groups(cl_kernel kernel)
{
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){16}, 0, NULL, NULL); /* race */
}

int main(int count, char **words)
{
    const char *add = "kernel void k(global int *a) { a[get_global_id(0)] += 1; }";
    start();
    cl_int *numbers = counting(COUNT), result[COUNT];
    cl_mem buffer = BUFFER(SIZE, numbers);
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    WHEN("released") {
        clReleaseMemObject(buffer);
        READ(buffer, SIZE, result); /* released */
        return 0;
    }
    WHEN("released-argument") {
        cl_kernel kernel = kernel_on(buffer, add, "");
        clReleaseMemObject(buffer);
        LAUNCH(queue, kernel, COUNT); /* released-argument */
        return 0;
    }
    WHEN("changed") {
        LATER(Write, queue, numbers); /* changed */
        numbers[3] = 0;
    }
    WHEN("freed") {
        LATER(Read, queue, numbers); /* freed */
        free(numbers);
    }
    WHEN("unordered") {
        LATER(Write, queue, numbers);
        LATER(Read, other, result); /* unordered */
        clFinish(other);
    }
    WHEN("mapped") {
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL, NULL);
        LAUNCH(queue, kernel_on(buffer, add, ""), COUNT); /* mapped */
    }
    WHEN("deadlock") {
        cl_event never = clCreateUserEvent(context, NULL);
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, result, 1, &never, NULL); /* deadlock */
    }
    WHEN("invalid")
        return READ(buffer, SIZE + 4, result) != CL_SUCCESS; /* invalid */
    WHEN("race")
        in_groups(kernel_on(buffer, "kernel void k(global int *a) { local int n[16]; int i = get_local_id(0);\n"
                                    "n[i] = a[i]; if (!get_group_id(0)) a[i] = i ? n[i - 1] : 0; }", ""));
    WHEN("unwritten") {
        buffer = BUFFER(SIZE, NULL);
        LAUNCH(queue, kernel_on(buffer, add, ""), COUNT); /* unwritten */
    }
    WHEN("included") {
        FILE *file = fopen("step.h", "w");
        fputs("void step_at(global int *a, int i) {\n  a[i + 1] = 0;\n}\n", file);
        fclose(file);
        cl_kernel kernel = kernel_on(
            buffer, "#include <step.h>\nkernel void k(global int *a) { step_at(a, get_global_id(0)); }", "-I .");
        unlink("step.h");
        LAUNCH(queue, kernel, COUNT); /* included */
    }
    WHEN("misspelt") {
        const char *source = "kernel void k(global int *a) {\n  a[get_global_id(0)] = nuber;\n}";
        cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        return clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS; /* misspelt */
    }
    WHEN("short-host-memory")
        WRITE(BUFFER(1 << 28, NULL), 1 << 28, numbers); /* short-host-memory */
    WHEN("ignored")
        READ(buffer, SIZE + 4, result); /* ignored */
    WHEN("killed")
        raise(SIGKILL);
    READ(buffer, SIZE, result);
    return count - 2;
}
