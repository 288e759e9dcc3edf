//! Names the C driver's file. `-I` puts its folder ahead of the system's, so it must hide no header there.

/// The stem of the header with Intel's macros, which lies beside it.
pub const INTELS: &str = "register_map_offsets";

#[rustfmt::skip]
const ISO_C: &[&str] = &[
    "assert", "complex", "ctype", "errno", "fenv", "float", "inttypes", "iso646", "limits",
    "locale", "math", "setjmp", "signal", "stdalign", "stdarg", "stdatomic", "stdbit", "stdbool",
    "stdckdint", "stdcountof", "stddef", "stdfix", "stdint", "stdio", "stdlib", "stdnoreturn",
    "string", "tgmath", "threads", "time", "uchar", "wchar", "wctype",
];

#[rustfmt::skip]
const POSIX: &[&str] = &[
    "aio", "cpio", "devctl", "dirent", "dlfcn", "endian", "fcntl", "fmtmsg", "fnmatch", "ftw",
    "glob", "grp", "iconv", "langinfo", "libgen", "libintl", "monetary", "mqueue", "ndbm", "netdb",
    "nl_types", "poll", "pthread", "pwd", "regex", "sched", "search", "semaphore", "spawn",
    "strings", "stropts", "syslog", "tar", "termios", "trace", "ulimit", "unistd", "utime", "utmpx",
    "wordexp",
];

/// The headers of the usual C libraries and compilers, whose standard headers include some of these.
#[rustfmt::skip]
const TOOLCHAINS: &[&str] = &[
    "aliases", "alloca", "ar", "argp", "argz", "arm_acle", "arm_neon", "arm_sve", "byteswap",
    "conio", "corecrt", "cpuid", "crtdbg", "crtdefs", "crypt", "cxxabi", "direct", "elf", "envz",
    "err", "error", "execinfo", "features", "fpu_control", "fstab", "fts", "gconv", "getopt",
    "gshadow", "ieee754", "ifaddrs", "io", "lastlog", "link", "malloc", "mcheck", "memory",
    "mm_malloc", "mntent", "newlib", "nss", "obstack", "omp", "paths", "picolibc", "printf",
    "proc_service", "process", "pty", "re_comp", "reent", "regexp", "resolv", "riscv_vector", "sal",
    "sgtty", "shadow", "share", "stab", "stdio_ext", "syscall", "sysexits", "syslimits", "tchar",
    "termio", "thread_db", "ttyent", "ucontext", "unwind", "utmp", "vadefs", "values", "varargs",
    "vcruntime", "wait", "windows", "xlocale",
];

/// Case is ignored, as some file systems ignore it.
pub fn file_name(design: &str) -> String {
    let stem = design.to_lowercase();
    let is_taken = stem == INTELS
        || stem.ends_with("intrin")
        || [ISO_C, POSIX, TOOLCHAINS].iter().any(|headers| headers.contains(&stem.as_str()));
    format!("{design}{}.h", if is_taken { "_driver" } else { "" })
}
