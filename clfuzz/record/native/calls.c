/* One call: its record before the driver gets it, and the rest afterwards. The recorder waits for
   nothing, and asks for no event. */
#include "recorder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FUNCTION(name, slot, kinds, returns_code) {#name, slot, kinds, returns_code},
const struct function functions[] = {
#include "functions.h"
};

enum { MOST_ITEMS = 1 << 16, LOWEST_ADDRESS = 1 << 16, EVENT_STATUS = 0x11D3 };

/* A call that has passed the layer, or is the recorder's own, may also come to a hook in the driver. */
static _Thread_local const struct function *forwarded;

word ask(const struct call *call, int function, word item, word question, size_t room, void *answer,
         size_t *size)
{
    forwarded = functions + function;
    void **table = call->hook->next ? call->hook->next : *(void ***)item;
    word code = ((query *)table[functions[function].slot])(item, question, room, answer, size);
    forwarded = NULL;
    return (uint32_t)code;
}

bool is_mapped(word start, word size)
{
    word page = start & -(word)sysconf(_SC_PAGESIZE);
    return start >= LOWEST_ADDRESS && start + size >= start && !msync(AT(page), start + size - page, MS_ASYNC);
}

static size_t bytes_behind(char kind, const word *args, int index)
{
    size_t count = 0;
    switch (kind) {
    case 'A': return 8 * (size_t)(uint32_t)args[index - 1];
    case 'D': return (uint32_t)args[2] <= 3 ? 8 * (uint32_t)args[2] : 0;
    case 'B': return args[index - 1];
    case 'P': return args[index + 1];
    case 'T': return strlen(AT(args[index]));
    case 'Z':
        while (WORDS(args[index])[count])
            count += 2;
        return 8 * count;
    default: return kind >= '1' && kind <= '9' ? 8 * (kind - '0') : 0;
    }
}

static void log_operands(const struct call *call)
{
    const char *kinds = call->hook->function->kinds;
    for (int index = 0; kinds[index]; index++) {
        word address = call->args[index];
        size_t size = address >= LOWEST_ADDRESS ? bytes_behind(kinds[index], call->args, index) : 0;
        /* The driver may refuse a wrong size without looking. */
        if (size && size <= 8 * MOST_ITEMS && (size <= 256 || is_mapped(address, size)))
            log_piece(call->id, index, 0, AT(address), size);
    }
}

struct callback {
    void (*function)(word event, int32_t status, word user);
    word user;
};

/* A callback is one of the ways in which an application learns that a command is over. */
static void on_event(word event, int32_t status, struct callback *wrapped)
{
    struct callback callback = *wrapped;
    free(wrapped);
    if (lock()) {
        word id = log_call(functions + F_callback, (word[]){event, (word)status}, 2);
        if (!status)
            learn_event(id, event);
        log_return(id, functions + F_callback, 0, 0, 0);
        unlock();
    }
    callback.function(event, status, callback.user);
}

static void wrap_callback(word *args)
{
    struct callback *callback = args[2] ? malloc(sizeof *callback) : NULL;
    if (callback) {
        *callback = (struct callback){AT(args[2]), args[3]};
        args[2] = (word)on_event, args[3] = (word)callback;
    }
}

/* A short answer may be a handle, which the application then has a right to, or the end of a command. */
static void after_query(struct call *call)
{
    const word *args = call->args;
    bool is_over = call->function == F_clGetEventProfilingInfo;
    if (strcmp(call->hook->function->kinds, "wuwww") || strncmp(call->hook->function->name, "clGet", 5) || !lock())
        return;
    if (args[3] && args[2] >= 4 && args[2] <= 8 && call->function != F_clGetDeviceInfo) {
        log_piece(call->id, ANSWER, 0, AT(args[3]), args[2]);
        is_over |= call->function == F_clGetEventInfo && (uint32_t)args[1] == EVENT_STATUS && !*(int32_t *)args[3];
    }
    if (is_over)
        learn_event(call->id, args[0]);
    unlock();
}

static word forward(const struct hook *hook, const word *a)
{
    return hook->real(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
                      a[14], a[15], a[16], a[17]);
}

static word *argument(const struct call *call, char kind)
{
    const char *kinds = call->hook->function->kinds, *found = strchr(kinds, kind);
    return found ? call->args + (found - kinds) : NULL;
}

word intercept(const struct hook *hook, word *args)
{
    const struct function *function = hook->function;
    if (hook->in_driver && forwarded == function) {
        forwarded = NULL;
        return forward(hook, args);
    }
    if (!lock())
        return forward(hook, args);
    bool is_known = function >= functions && function < functions + KNOWN_FUNCTIONS;
    struct call call = {.function = is_known ? function - functions : KNOWN_FUNCTIONS, .hook = hook, .args = args};
    call.id = log_call(function, args, *function->kinds ? strlen(function->kinds) : MOST_ARGS);
    log_operands(&call);
    unlock();

    word *error = argument(&call, 'e'), *event = argument(&call, 'E'), *blocking = argument(&call, 'b');
    int32_t code = 0;
    uint32_t count = 0;
    call.blocks = blocking && (uint32_t)*blocking;
    if (error && !*error)
        *error = (word)&code;
    if (call.function == F_clCreateKernelsInProgram && !args[3])
        args[3] = (word)&count;
    if (call.function == F_clSetEventCallback)
        wrap_callback(args);
    before_transfer(&call);
    before_program(&call);

    forwarded = hook->in_driver ? NULL : function;
    call.result = forward(hook, args);
    forwarded = NULL;

    int driver_errno = errno;
    code = error ? *(int32_t *)*error : function->returns_code ? (int32_t)call.result : 0;
    if (!code) {
        call.event = event && *event ? *WORDS(*event) : 0;
        after_transfer(&call);
        after_program(&call);
        after_query(&call);
    }
    if (lock()) {
        log_return(call.id, function, call.result, code, call.event);
        unlock();
    }
    if (call.function == F_clGetExtensionFunctionAddress)
        call.result = hook_extension(AT(args[0]), call.result);
    if (call.function == F_clGetExtensionFunctionAddressForPlatform)
        call.result = hook_extension(AT(args[1]), call.result);
    errno = driver_errno;
    return call.result;
}
