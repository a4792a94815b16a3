// The exporter ends with _Exit, which passes over LeakSanitizer's check. The linker's --wrap puts this first.
// When the shutdown's deadline comes during the check, its thread waits here for the result.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker and the runtime name
// these.
void __lsan_do_leak_check(void);
_Noreturn void __real__Exit(int status);

_Noreturn void __wrap__Exit(int status) {
  __lsan_do_leak_check();
  __real__Exit(status);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
