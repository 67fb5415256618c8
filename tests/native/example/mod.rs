//! Labels, logs and caches.
