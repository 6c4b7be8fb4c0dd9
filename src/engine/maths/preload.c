// Stands between a program and the platform's maths library. preload.rs describes its variables, and notes.rs its notes.
// The loader puts it into native programs, and maths-watch.cjs opens it as a Node-API addon.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// WRAP(type, name, parameters) opens `own_NAME`, which stands in for `name`. REAL(name) is the original.
#ifdef __APPLE__
#define WRAP(type, name, ...)                                                                      \
    static type own_##name(__VA_ARGS__);                                                           \
    __attribute__((used, section("__DATA,__interpose"))) static const void *interpose_##name[] = { \
        (const void *)own_##name, (const void *)name};                                             \
    static type own_##name(__VA_ARGS__)
#define REAL(name) name
#else
#define WRAP(type, name, ...)                                    \
    static void *_Atomic real_##name;                            \
    static type own_##name(__VA_ARGS__);                         \
    type name(__VA_ARGS__) __attribute__((alias("own_" #name))); \
    static type own_##name(__VA_ARGS__)
#define REAL(name) ((__typeof__(&name))(real_##name ? real_##name : (real_##name = dlsym(RTLD_NEXT, #name))))
#endif

#define UNARY_FUNCTIONS(X)                                                                                       \
    X(exp) X(expm1) X(log) X(log2) X(log10) X(log1p) X(cbrt) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) \
    X(cosh) X(tanh) X(asinh) X(acosh) X(atanh)
#define BINARY_FUNCTIONS(X) X(atan2) X(pow) X(hypot)

static char notes[PATH_MAX - 64];
static double up, down, error;
// Whether every form of a function must give the same bits.
static bool is_shared;
// Whether calls are noted and nudged.
static bool is_watched;
// One maths function may call another, and only the outer call counts.
static _Thread_local int depth;

// Notes

static void note(const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", notes, name);
    // Python reads `errno` after each maths call.
    int before = errno;
    int file = *notes ? open(path, O_WRONLY | O_CREAT, 0600) : -1;
    if (file >= 0) {
        (void)!write(file, text, strlen(text));
        close(file);
    }
    errno = before;
}

static void path_of_missed_note(char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/missed.%d", notes, (int)getpid());
}

static void note_missed(const char *program) {
    char path[PATH_MAX];
    path_of_missed_note(path);
    note(strrchr(path, '/') + 1, program);
}

static void forget_missed(void) {
    char path[PATH_MAX];
    path_of_missed_note(path);
    int before = errno;
    if (*notes) unlink(path);
    errno = before;
}

// The program that this process was about to become has loaded this library after all.
static void note_reached(void) {
    char path[PATH_MAX];
    path_of_missed_note(path);
    int file = open(path, O_RDONLY);
    if (file < 0) return;
    char program[PATH_MAX] = "";
    (void)!read(file, program, sizeof program - 1);
    close(file);
    uint64_t hash = 0;
    for (const char *letter = program; *letter; letter++) hash = hash * 1099511628211u + (unsigned char)*letter;
    char name[32];
    snprintf(name, sizeof name, "reached.%llx", (unsigned long long)hash);
    note(name, program);
    forget_missed();
}

__attribute__((constructor)) static void start(void) {
    const char *folder = getenv("PARITY_MATHS_NOTES");
    if (!folder) return;
    int before = errno;
    snprintf(notes, sizeof notes, "%s", folder);
    const char *nudge = getenv("PARITY_MATHS_NUDGE");
    if (nudge) sscanf(nudge, "%lf %lf %lf", &up, &down, &error);
    is_shared = getenv("PARITY_MATHS_SHARED") != NULL;
    note_reached();
    // These two call the library only for their own ends, or beneath `Math`, which maths-watch.cjs watches.
    if (dlsym(RTLD_DEFAULT, "JLI_Launch")) {
        note("missed.java", "Java");
    } else if (dlsym(RTLD_DEFAULT, "napi_create_object")) {
        note("missed.javascript", "JavaScript");
    } else {
        is_watched = true;
        note("loaded", "");
        if (dlsym(RTLD_DEFAULT, "Py_Initialize")) note("python", "");
    }
    errno = before;
}

// A script may start the real engine. That counts as missed until `start` runs in it, as it won't if it is static.
#define EXEC(name, arguments, ...)         \
    WRAP(int, name, __VA_ARGS__) {         \
        note_missed(program);              \
        int result = REAL(name) arguments; \
        forget_missed();                   \
        return result;                     \
    }

EXEC(execv, (program, words), const char *program, char *const words[])
EXEC(execvp, (program, words), const char *program, char *const words[])
EXEC(execve, (program, words, env), const char *program, char *const words[], char *const env[])

// Nudges

struct function {
    const char *note;
    atomic_bool is_noted;
};

// A fraction that depends on the value alone, so that the order of calls changes nothing.
static double draw(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t mixed = (uint32_t)(bits >> 32 ^ bits) * 0x9e3779b1u;
    return (mixed ^ mixed >> 15) * 0x85ebca6bu / 0x1p32;
}

// Defines `watch_TYPE`, which notes a call and gives its nudged result.
#define WATCH(type, next_after)                                                                                \
    static type watch_##type(struct function *function, type result, bool has_zero) {                          \
        if (!is_watched || depth > 0) return result;                                                           \
        if (!function->is_noted && !atomic_exchange(&function->is_noted, true)) note(function->note, "");      \
        if (has_zero || !isfinite(result)) return result;                                                      \
        double drawn = draw(result);                                                                           \
        if (drawn >= up + down) return (type)(result * (1 + error));                                           \
        int before = errno;                                                                                    \
        result = next_after(result, drawn < up ? INFINITY : -INFINITY);                                        \
        errno = before;                                                                                        \
        return result;                                                                                         \
    }

WATCH(double, nextafter)
WATCH(float, nextafterf)

// The functions

// The shared library is the platform's, except for the powers for which compilers don't call it.
static double shared_power(double (*real)(double, double), double x, double y) {
    if (y == 2) return x * x;
    if (y == -1 && x != 0) return 1 / x;
    if (y == 0.5 && x > 0) return sqrt(x);
    return real(x, y);
}

#define SHARED_atan2(x, y) REAL(atan2)(x, y)
#define SHARED_hypot(x, y) REAL(hypot)(x, y)
#define SHARED_pow(x, y) shared_power(REAL(pow), x, y)

// In the shared library, a float's result is the double's, rounded. That is all that JavaScript and Python can do.
#define FORM(type, name, shared, arguments, has_zero, ...)                \
    static struct function function_##name = {"called." #name, false};    \
    WRAP(type, name, __VA_ARGS__) {                                       \
        depth++;                                                          \
        type result = is_shared ? (type)shared : REAL(name) arguments;    \
        depth--;                                                          \
        return watch_##type(&function_##name, result, has_zero);          \
    }
#define UNARY(name)                                          \
    FORM(double, name, REAL(name)(x), (x), x == 0, double x) \
    FORM(float, name##f, REAL(name)(x), (x), x == 0, float x)
#define BINARY(name)                                                                      \
    FORM(double, name, SHARED_##name(x, y), (x, y), x == 0 || y == 0, double x, double y) \
    FORM(float, name##f, SHARED_##name(x, y), (x, y), x == 0 || y == 0, float x, float y)

UNARY_FUNCTIONS(UNARY)
BINARY_FUNCTIONS(BINARY)

// A compiler turns `pow(2, x)` and `pow(10, x)` into these.
#define POWER(type, name, base, power)                                \
    WRAP(type, name, type x) {                                        \
        if (is_shared) return own_##power(base, x);                   \
        depth++;                                                      \
        type result = REAL(name)(x);                                  \
        depth--;                                                      \
        return watch_##type(&function_##power, result, x == 0);       \
    }

POWER(double, exp2, 2, pow)
POWER(float, exp2f, 2, powf)

// An optimiser joins `sin` and `cos` of one angle into one call.
#define WATCH_BOTH(type, suffix, sine, cosine)                                            \
    sine = is_shared ? own_sin##suffix(x) : watch_##type(&function_sin##suffix, sine, x == 0); \
    cosine = is_shared ? own_cos##suffix(x) : watch_##type(&function_cos##suffix, cosine, x == 0);

#ifdef __APPLE__
POWER(double, __exp10, 10, pow)
POWER(float, __exp10f, 10, powf)

#define SINE_AND_COSINE(type, suffix)                            \
    WRAP(struct __##type##2, __sincos##suffix##_stret, type x) { \
        struct __##type##2 both = __sincos##suffix##_stret(x);   \
        WATCH_BOTH(type, suffix, both.__sinval, both.__cosval)   \
        return both;                                             \
    }
#else
POWER(double, exp10, 10, pow)
POWER(float, exp10f, 10, powf)

#define SINE_AND_COSINE(type, suffix)                              \
    WRAP(void, sincos##suffix, type x, type *sine, type *cosine) { \
        depth++;                                                   \
        REAL(sincos##suffix)(x, sine, cosine);                     \
        depth--;                                                   \
        WATCH_BOTH(type, suffix, *sine, *cosine)                   \
    }
#endif

SINE_AND_COSINE(double, )
SINE_AND_COSINE(float, f)

// The addon. It finds Node-API at run time, so that it builds with no headers and loads into any program.

struct addon_function {
    const char *name;
    double (*unary)(double);
    double (*binary)(double, double);
};

#define UNARY_ENTRY(name) {#name, own_##name, NULL},
#define BINARY_ENTRY(name) {#name, NULL, own_##name},
static struct addon_function addon_functions[] = {UNARY_FUNCTIONS(UNARY_ENTRY) BINARY_FUNCTIONS(BINARY_ENTRY)};

static int (*get_arguments)(void *env, void *call, size_t *count, void **values, void **self, void **data);
static int (*get_double)(void *env, void *value, double *result);
static int (*create_double)(void *env, double value, void **result);
static int (*create_function)(void *env, const char *name, size_t length, void *(*body)(void *, void *), void *data,
                              void **result);
static int (*set_property)(void *env, void *object, const char *name, void *value);

static void *call_from_javascript(void *env, void *call) {
    size_t count = 2;
    void *values[2];
    void *data;
    get_arguments(env, call, &count, values, NULL, &data);
    const struct addon_function *function = data;
    double x = NAN;
    double y = NAN;
    get_double(env, values[0], &x);
    if (function->binary) get_double(env, values[1], &y);
    void *result = NULL;
    create_double(env, function->binary ? function->binary(x, y) : function->unary(x), &result);
    return result;
}

void *napi_register_module_v1(void *env, void *exports) {
    get_arguments = dlsym(RTLD_DEFAULT, "napi_get_cb_info");
    get_double = dlsym(RTLD_DEFAULT, "napi_get_value_double");
    create_double = dlsym(RTLD_DEFAULT, "napi_create_double");
    create_function = dlsym(RTLD_DEFAULT, "napi_create_function");
    set_property = dlsym(RTLD_DEFAULT, "napi_set_named_property");
    for (size_t at = 0; at < sizeof addon_functions / sizeof *addon_functions; at++) {
        struct addon_function *function = &addon_functions[at];
        void *value;
        create_function(env, function->name, strlen(function->name), call_from_javascript, function, &value);
        set_property(env, exports, function->name, value);
    }
    return exports;
}
