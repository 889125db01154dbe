//! The C tables through which the engine and a plugin call each other.
//!
//! A plugin exports one function, [`ENTRY`], which returns its [`PluginTable`]. Each table opens
//! with a version and its own size, so fields can be added at the end. Whoever allocates a
//! [`Reply`] frees it; [`Bytes`] passed as an argument are only lent for the call. No function may
//! unwind. [`export`] is the plugin's side of all this and [`import`] the engine's.
#![allow(unsafe_code)]

pub mod export;
pub mod import;

use std::{
    ffi::{CStr, c_void},
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::{Failure, Message, Result};

/// Changes only when an old plugin could no longer work.
pub const VERSION: u32 = 1;

/// The symbol that a plugin exports, of type [`Entry`].
pub const ENTRY: &CStr = c"storyloom_plugin";

/// Returns a table that lives as long as the library.
pub type Entry = unsafe extern "C" fn() -> *const PluginTable;

/// A run of bytes. `ptr` may be null if `len` is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes {
    /// The first byte.
    pub ptr: *const u8,
    /// How many there are.
    pub len: usize,
}

/// What a function returns. The caller passes it to the other side's `free`, once.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Reply {
    /// 0 for success; otherwise `json` is a [`Failure`].
    pub failed: u32,
    /// UTF-8 JSON.
    pub json: Bytes,
    /// Bulk data.
    pub data: Bytes,
}

/// A plugin's functions.
#[repr(C)]
pub struct PluginTable {
    /// [`VERSION`].
    pub version: u32,
    /// The size of this table in bytes.
    pub size: u32,
    /// Replies with a [`Declaration`](crate::Declaration). Any thread, at any time.
    pub describe: Option<unsafe extern "C" fn() -> Reply>,
    /// Takes a [`Setup`](crate::Setup), and on success writes an instance. Any thread, at any time.
    pub create: Option<
        unsafe extern "C" fn(setup: Bytes, host: *const HostTable, out: *mut *mut c_void) -> Reply,
    >,
    /// Answers a [`Call`](crate::Call). Any thread; calls on one instance overlap only if the
    /// plugin declared itself concurrent.
    pub call: Option<
        unsafe extern "C" fn(instance: *mut c_void, call: Bytes, host: *const HostTable) -> Reply,
    >,
    /// Frees a reply from this table. Any thread, at any time.
    pub free: Option<unsafe extern "C" fn(reply: Reply)>,
    /// Frees an instance. Any thread, when no call on it is running.
    pub destroy: Option<unsafe extern "C" fn(instance: *mut c_void)>,
}

/// The engine's functions. Any thread may call them until the `create` or `call` returns.
#[repr(C)]
pub struct HostTable {
    /// [`VERSION`].
    pub version: u32,
    /// The size of this table in bytes.
    pub size: u32,
    /// The first argument of each function but `free`.
    pub context: *const c_void,
    /// Takes a [`Notice`](crate::Notice).
    pub notify: unsafe extern "C" fn(context: *const c_void, notice: Bytes),
    /// Whether the plugin should stop.
    pub cancelled: unsafe extern "C" fn(context: *const c_void) -> bool,
    /// Sends a request to the service of that name.
    pub service: unsafe extern "C" fn(
        context: *const c_void,
        name: Bytes,
        json: Bytes,
        data: Bytes,
    ) -> Reply,
    /// Frees a reply from this table.
    pub free: unsafe extern "C" fn(reply: Reply),
}

impl Bytes {
    fn lend(bytes: &[u8]) -> Self {
        Self { ptr: bytes.as_ptr(), len: bytes.len() }
    }

    fn give(bytes: Vec<u8>) -> Self {
        let len = bytes.len();
        Self { ptr: Box::into_raw(bytes.into_boxed_slice()).cast(), len }
    }

    /// # Safety
    /// Unless `len` is 0, `ptr` points to that many bytes.
    unsafe fn to_vec(self) -> Vec<u8> {
        if self.len == 0 {
            return Vec::new();
        }
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.ptr, self.len) }.to_vec()
    }

    /// # Safety
    /// As for [`Self::to_vec`].
    unsafe fn parse<T: serde::de::DeserializeOwned>(self) -> Result<T> {
        // SAFETY: the caller's promise.
        Message { json: unsafe { self.to_vec() }, data: Vec::new() }.control()
    }
}

impl Reply {
    /// Runs this side's part of a call. A panic that left `extern "C"` would abort the process.
    fn from_work(work: impl FnOnce() -> Result<Message>) -> Self {
        let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let cause = (panic.downcast_ref::<&str>().copied())
                .or(panic.downcast_ref::<String>().map(String::as_str));
            Err(Failure::Error(format!("panicked: {}", cause.unwrap_or("no message"))))
        });
        let failed = u32::from(result.is_err());
        let message = result.or_else(|failure| Message::new(&failure)).unwrap_or_default();
        Self { failed, json: Bytes::give(message.json), data: Bytes::give(message.data) }
    }

    /// Copies the other side's reply and hands it back.
    ///
    /// # Safety
    /// The reply is live and came from the table that `free` is in.
    unsafe fn take(self, free: unsafe extern "C" fn(Reply)) -> Result<Message> {
        // SAFETY: the caller's promise; nothing reads the reply after it is freed.
        let message = unsafe {
            let message = Message { json: self.json.to_vec(), data: self.data.to_vec() };
            free(self);
            message
        };
        if self.failed == 0 { Ok(message) } else { Err(message.control()?) }
    }
}

/// Each side links its own copy of this, and so frees with its own allocator.
unsafe extern "C" fn free(reply: Reply) {
    for bytes in [reply.json, reply.data] {
        let slice = std::ptr::slice_from_raw_parts_mut(bytes.ptr.cast_mut(), bytes.len);
        // SAFETY: every reply of this side was made by `Bytes::give`.
        drop(unsafe { Box::from_raw(slice) });
    }
}
