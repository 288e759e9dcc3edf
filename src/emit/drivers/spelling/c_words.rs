//! The words that C and C++ do not leave free for a struct's member.

/// The keywords of both languages, and the macros of standard headers that stand for some.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "alignas", "alignof", "and", "and_eq", "asm", "auto", "bitand", "bitor", "bool", "break", "case",
    "catch", "char", "char16_t", "char32_t", "char8_t", "class", "co_await", "co_return", "co_yield",
    "compl", "complex", "concept", "const", "const_cast", "consteval", "constexpr", "constinit",
    "continue", "contract_assert", "decltype", "default", "delete", "do", "double", "dynamic_cast",
    "else", "enum", "explicit", "export", "extern", "false", "float", "for", "friend", "goto", "if",
    "imaginary", "inline", "int", "long", "mutable", "namespace", "new", "noexcept", "noreturn", "not",
    "not_eq", "nullptr", "operator", "or", "or_eq", "private", "protected", "public", "register",
    "reinterpret_cast", "requires", "restrict", "return", "short", "signed", "sizeof", "static",
    "static_assert", "static_cast", "struct", "switch", "template", "this", "thread_local", "throw",
    "true", "try", "typedef", "typeid", "typename", "typeof", "typeof_unqual", "union", "unsigned",
    "using", "virtual", "void", "volatile", "while", "xor", "xor_eq",
];

/// Macros with no parameters, of the usual headers and of compilers.
#[rustfmt::skip]
const MACROS: &[&str] = &[
    "BIG_ENDIAN", "BUFSIZ", "BYTE_ORDER", "CHAR_BIT", "CLOCKS_PER_SEC", "CSR_VERSION_NUMBER", "E2BIG",
    "EACCES", "EAGAIN", "EBADF", "EBUSY", "EDOM", "EEXIST", "EFAULT", "EILSEQ", "EINTR", "EINVAL", "EIO",
    "ENODEV", "ENOENT", "ENOMEM", "ENOSPC", "EOF", "EOVERFLOW", "EPERM", "EPIPE", "ERANGE", "ETIMEDOUT",
    "EXIT_FAILURE", "EXIT_SUCCESS", "FALSE", "FILENAME_MAX", "FOPEN_MAX", "F_OK", "HUGE_VAL", "I",
    "INFINITY", "LITTLE_ENDIAN", "L_tmpnam", "M_E", "M_PI", "NAN", "NDEBUG", "NULL", "PATH_MAX",
    "RAND_MAX", "R_OK", "SEEK_CUR", "SEEK_END", "SEEK_SET", "SIGABRT", "SIGFPE", "SIGILL", "SIGINT",
    "SIGSEGV", "SIGTERM", "TMP_MAX", "TRUE", "WEOF", "W_OK", "X_OK", "errno", "i386", "linux",
    "math_errhandling", "mips", "sparc", "stderr", "stdin", "stdout", "sun", "unix",
];

/// How the limits in `stdint.h`, `limits.h` and `float.h` begin.
#[rustfmt::skip]
const LIMITED: &[&str] = &[
    "CHAR", "DBL", "FLT", "INT", "LLONG", "LONG", "PTRDIFF", "SCHAR", "SHRT", "SIG_ATOMIC", "SIZE",
    "UCHAR", "UINT", "ULLONG", "ULONG", "USHRT", "WCHAR", "WINT",
];

pub fn is_reserved(name: &str) -> bool {
    let is_limit = ["_MAX", "_MIN", "_WIDTH"].iter().any(|end| name.ends_with(end))
        && LIMITED.iter().any(|start| name.starts_with(start));
    // `stdint.h` keeps all such names for its types.
    let is_integer = (name.starts_with("int") || name.starts_with("uint")) && name.ends_with("_t");
    KEYWORDS.contains(&name) || MACROS.contains(&name) || is_limit || is_integer || name == "size_t"
}
