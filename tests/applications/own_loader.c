/* An application with a loader of its own, which knows no layers: as one that links an old loader statically.
   With an argument, it opens the system's loader at run time instead. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static cl_platform_id first_in(const char *variable)
{
    cl_platform_id platform = NULL;
    char *paths = strdup(getenv(variable) ? getenv(variable) : "");
    for (char *path; !platform && (path = strtok_r(paths, ":", &paths));) {
        void *driver = dlopen(path, RTLD_NOW), *(*find)(const char *) = dlsym(driver, "clGetExtensionFunctionAddress");
        ((clIcdGetPlatformIDsKHR_fn)find("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);
    }
    return platform;
}

#define CALL(name, first, ...) \
    (loader ? (__typeof__(&name))dlsym(loader, #name) : (*(cl_icd_dispatch **)platform)->name)(first, __VA_ARGS__)

int main(int count, char **words)
{
    void *loader = count > 1 ? dlopen(words[1], RTLD_NOW) : NULL;
    cl_platform_id platform = loader ? NULL : first_in("OCL_ICD_FILENAMES");
    if (loader)
        CALL(clGetPlatformIDs, 1, &platform, NULL);
    platform = platform ? platform : first_in("OCL_ICD_VENDORS");
    cl_device_id device;
    char bytes[100] = "the application's data";
    CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CALL(clCreateContext, NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue, context, device, 0, NULL);
    cl_mem buffer = CALL(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof bytes, bytes, NULL);
    return CALL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, NULL);
}
