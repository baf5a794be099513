// A library that is loaded when it is first needed. With the TLS libraries behind them, libmosquitto and libmicrohttpd
// would otherwise add 6 ms to the start of every command.
#pragma once
#include <dlfcn.h>
#include <stdbool.h>

#define LAZY_FIELD(function) __typeof__(function) *function;
#define LAZY_LOOKUP(function) &&(library->function = dlsym(handle, #function))

// Declares `struct NAME`, with a pointer to each of FUNCTIONS, and `NAME_load`, which fills it in.
#define LAZY_LIBRARY(name, file, FUNCTIONS)                \
    struct name {                                          \
        FUNCTIONS(LAZY_FIELD)                              \
    };                                                     \
    static inline bool name##_load(struct name *library) { \
        void *handle = dlopen(file, RTLD_LAZY);            \
        return handle FUNCTIONS(LAZY_LOOKUP);              \
    }
