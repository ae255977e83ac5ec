/* Sources with the files that they include, binaries, the names of kernels, and which driver it is. */
#include "recorder.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PLATFORM_NAME = 0x0902, DEVICE_NAME = 0x102B, DEVICE_PLATFORM = 0x1031 };
enum { SOURCE = 0x1164, BINARY_SIZES = 0x1165, BINARIES = 0x1166, KERNEL_NAME = 0x1190 };
enum { MOST_INCLUDES = 512, LARGEST_INCLUDE = 16 << 20, MOST_DEVICES = 64 };

static void keep(const struct call *call, word tag, word other, const void *data, size_t size)
{
    if (lock()) {
        log_piece(call->id, tag, other, data, size);
        unlock();
    }
}

static char *text_answer(const struct call *call, int function, word item, word question)
{
    size_t size = 0;
    char *text = ask(call, function, item, question, 0, NULL, &size) ? NULL : calloc(size + 1, 1);
    if (text)
        ask(call, function, item, question, size, text, NULL);
    return text;
}

static char *text_of(const char *path)
{
    struct stat about;
    bool is_fit = !stat(path, &about) && S_ISREG(about.st_mode) && about.st_size <= LARGEST_INCLUDE;
    FILE *file = is_fit ? fopen(path, "re") : NULL;
    char *text = file ? calloc(about.st_size + 1, 1) : NULL;
    if (text)
        text[fread(text, 1, about.st_size, file)] = 0;
    if (file)
        fclose(file);
    return text;
}

static bool lies_in(const char *folder, int length, const char *name, char *path)
{
    char joined[2 * PATH_MAX];
    snprintf(joined, sizeof joined, "%.*s/%s", *name == '/' ? 0 : length, folder, name);
    return realpath(joined, path);
}

/* Beside the file that names it, in the folders of -I, or in the current one. */
static bool find_include(const char *name, const char *includer, const char *options, char *path)
{
    if (*includer && lies_in(includer, strrchr(includer, '/') - includer, name, path))
        return true;
    for (const char *at = options; (at = strstr(at, "-I"));) {
        at += 2 + strspn(at + 2, " ");
        bool is_quoted = *at == '"';
        at += is_quoted;
        if (lies_in(at, strcspn(at, is_quoted ? "\"" : " "), name, path))
            return true;
    }
    return lies_in(".", 1, name, path);
}

struct includes {
    const struct call *call;
    const char *options;
    word seen[MOST_INCLUDES];
    size_t count;
};

/* They are read now, since they may be gone when the application ends. */
static void keep_includes(struct includes *includes, const char *text, const char *includer)
{
    for (const char *at = text; text && (at = strchr(at, '#')); at++) {
        char line[512], name[256], path[PATH_MAX], *piece, *content;
        snprintf(line, sizeof line, "%.*s", (int)strcspn(at, "\n"), at);
        if (sscanf(line, "# include %*[\"<]%255[^\">]", name) != 1 || !find_include(name, includer, includes->options, path))
            continue;
        int size = (content = text_of(path)) ? asprintf(&piece, "%s%c%s%c%s%c%s", includer, 0, name, 0, path, 0, content) : -1;
        if (size >= 0) {
            keep(includes->call, INCLUDE, 0, piece, size);
            free(piece);
        }
        size_t known = 0;
        word key = hash(path, strlen(path));
        while (known < includes->count && includes->seen[known] != key)
            known++;
        if (known == includes->count && known < MOST_INCLUDES) {
            includes->seen[includes->count++] = key;
            keep_includes(includes, content, path);
        }
        free(content);
    }
}

void before_program(struct call *call)
{
    const word *a = call->args;
    for (uint32_t i = 0; call->function == F_clCompileProgram && a[5] && a[6] && i < (uint32_t)a[4]; i++)
        keep(call, HEADER, WORDS(a[5])[i], AT(WORDS(a[6])[i]), strlen(AT(WORDS(a[6])[i])));
    if ((call->function == F_clBuildProgram || call->function == F_clCompileProgram) && a[0]) {
        char *source = text_answer(call, F_clGetProgramInfo, a[0], SOURCE);
        keep_includes(&(struct includes){.call = call, .options = a[3] ? AT(a[3]) : ""}, source, "");
        free(source);
    }
}

/* Its name, its platform's, its driver's library, and the variables that drivers go by. */
static void keep_device(const struct call *call, word device)
{
    static const char *const prefixes[] = {"POCL_", "RUSTICL_", "OCLGRIND_", "CL_CONFIG_"};
    char *name = text_answer(call, F_clGetDeviceInfo, device, DEVICE_NAME), *text = NULL, platform[256] = "";
    word owner = 0;
    if (!ask(call, F_clGetDeviceInfo, device, DEVICE_PLATFORM, sizeof owner, &owner, NULL) && owner)
        platform_info(owner, PLATFORM_NAME, sizeof platform, platform, NULL);
    size_t size;
    FILE *piece = open_memstream(&text, &size);
    Dl_info driver = {.dli_fname = ""};
    dladdr(unhooked((*(void ***)device)[functions[F_clCreateBuffer].slot]), &driver);
    if (piece) {
        fprintf(piece, "%s%c%s%c%s", name ? name : "", 0, platform, 0, driver.dli_fname);
        for (char **variable = environ; variable && *variable; variable++)
            for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
                if (!strncmp(*variable, prefixes[i], strlen(prefixes[i])))
                    fprintf(piece, "%c%s", 0, *variable);
        fclose(piece);
        keep(call, DEVICE, 0, text, size);
    }
    free(name), free(text);
}

static void keep_binaries(const struct call *call, const word *binaries, const word *sizes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (binaries[i] && sizes[i])
            keep(call, BINARY, 0, AT(binaries[i]), sizes[i]);
}

void after_program(struct call *call)
{
    const word *a = call->args;
    word sizes[MOST_DEVICES];
    size_t size = 0;
    switch (call->function) {
    case F_clCreateCommandQueue:
    case F_clCreateCommandQueueWithProperties: return keep_device(call, a[1]);
    case F_clCreateContext: return keep_device(call, WORDS(a[2])[0]);
    case F_clCreateProgramWithSource:
        for (uint32_t i = 0; i < (uint32_t)a[1]; i++) {
            const char *text = AT(WORDS(a[2])[i]);
            keep(call, DATA, 0, text, a[3] && WORDS(a[3])[i] ? WORDS(a[3])[i] : strlen(text));
        }
        return;
    case F_clCreateProgramWithBinary: return keep_binaries(call, WORDS(a[4]), WORDS(a[3]), (uint32_t)a[1]);
    case F_clCreateProgramWithIL: return keep_binaries(call, a + 1, a + 2, 1);
    case F_clGetProgramInfo:
        if ((uint32_t)a[1] == BINARIES && a[3] &&
            !ask(call, F_clGetProgramInfo, a[0], BINARY_SIZES, sizeof sizes, sizes, &size))
            keep_binaries(call, WORDS(a[3]), sizes, size / 8);
        return;
    case F_clCreateKernelsInProgram:
        for (uint32_t i = 0; a[2] && i < *(uint32_t *)a[3] && i < (uint32_t)a[1]; i++) {
            char *name = text_answer(call, F_clGetKernelInfo, WORDS(a[2])[i], KERNEL_NAME);
            keep(call, KERNEL, WORDS(a[2])[i], name, name ? strlen(name) : 0);
            free(name);
        }
    }
}
