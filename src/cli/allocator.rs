//! Keeps glibc's allocator from hoarding. Other systems' need no help.

/// Must be called before any thread is started.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn tune() {
    // By default every thread may get an arena, and each keeps the most that its threads ever used.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if std::env::var_os("MALLOC_ARENA_MAX").is_none() {
        // SAFETY: it sets a number, and no other thread is allocating.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, cores.min(8) as i32) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn tune() {}
