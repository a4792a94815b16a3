// Binds to the old versions of the functions that glibc 2.32 and 2.34 moved into libc, so that the plugin
// loads on systems older than the one that built it.
#pragma once

#if defined(__x86_64__)
#define TIDEMARK_OLD_GLIBC "2.2.5"
__asm__(".symver pthread_condattr_setclock,pthread_condattr_setclock@GLIBC_2.3.3");
#elif defined(__aarch64__)
#define TIDEMARK_OLD_GLIBC "2.17"
__asm__(".symver pthread_condattr_setclock,pthread_condattr_setclock@GLIBC_2.17");
#endif

#ifdef TIDEMARK_OLD_GLIBC
__asm__(".symver dladdr,dladdr@GLIBC_" TIDEMARK_OLD_GLIBC);
__asm__(".symver dlclose,dlclose@GLIBC_" TIDEMARK_OLD_GLIBC);
__asm__(".symver dlopen,dlopen@GLIBC_" TIDEMARK_OLD_GLIBC);
__asm__(".symver dlsym,dlsym@GLIBC_" TIDEMARK_OLD_GLIBC);
__asm__(".symver pthread_create,pthread_create@GLIBC_" TIDEMARK_OLD_GLIBC);
__asm__(".symver pthread_sigmask,pthread_sigmask@GLIBC_" TIDEMARK_OLD_GLIBC);
#endif
