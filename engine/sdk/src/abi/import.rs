//! The engine's side: a C table as safe Rust.

use std::{
    ffi::c_void,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Mutex, OnceLock, PoisonError},
};

use super::{Bytes, HostTable, PluginTable, Reply, VERSION, free};
use crate::{Call, Declaration, Failure, Host, Message, Result, Setup};

/// A plugin whose table has been checked.
#[derive(Clone, Debug)]
pub struct Plugin {
    declaration: Declaration,
    functions: Functions,
}

#[derive(Clone, Copy, Debug)]
struct Functions {
    create: unsafe extern "C" fn(Bytes, *const HostTable, *mut *mut c_void) -> Reply,
    call: unsafe extern "C" fn(*mut c_void, Bytes, *const HostTable) -> Reply,
    free: unsafe extern "C" fn(Reply),
    destroy: unsafe extern "C" fn(*mut c_void),
}

impl Plugin {
    /// Checks a table and reads its declaration.
    ///
    /// # Safety
    /// `table` is null or came from a plugin's entry point, in a library that is never closed.
    pub unsafe fn new(table: *const PluginTable) -> Result<Self> {
        if table.is_null() {
            return Err(Failure::error("its entry point returned no table"));
        }
        // SAFETY: a table of any version opens with these two fields.
        let [version, size] = unsafe { table.cast::<[u32; 2]>().read() };
        if version != VERSION {
            return Err(Failure::Error(format!(
                "it was built for plugin ABI {version}, and this engine has {VERSION}"
            )));
        }
        let incomplete = || Failure::error("its table lacks a function");
        if (size as usize) < size_of::<PluginTable>() {
            return Err(incomplete());
        }
        // SAFETY: the table has our version and at least our size.
        let table = unsafe { &*table };
        let (Some(describe), Some(create), Some(call), Some(free), Some(destroy)) =
            (table.describe, table.create, table.call, table.free, table.destroy)
        else {
            return Err(incomplete());
        };
        // SAFETY: both functions are this table's.
        let declaration = unsafe { describe().take(free) }?.control()?;
        Ok(Self { declaration, functions: Functions { create, call, free, destroy } })
    }

    /// What the plugin says of itself.
    pub fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    /// Opens a model or a world.
    pub fn create(&self, setup: &Setup, host: &dyn Host) -> Result<Instance> {
        let functions = self.functions;
        let setup = Message::new(setup)?;
        let mut pointer = std::ptr::null_mut();
        let created = lend(host, |table| {
            // SAFETY: all three arguments outlive the call, and the reply is this table's.
            unsafe {
                (functions.create)(Bytes::lend(&setup.json), table, &mut pointer)
                    .take(functions.free)
            }
        });
        created?;
        let queue = (!self.declaration.concurrent).then(Mutex::default);
        Ok(Instance { pointer, functions, queue })
    }
}

/// A plugin opened on a model or a world.
#[derive(Debug)]
pub struct Instance {
    pointer: *mut c_void,
    functions: Functions,
    queue: Option<Mutex<()>>,
}

// SAFETY: the ABI lets any thread call or destroy an instance.
unsafe impl Send for Instance {}
// SAFETY: calls overlap only if the plugin allows it; otherwise they wait on `queue`.
unsafe impl Sync for Instance {}

impl Instance {
    /// Makes one call. Its answers reach `host` as they are found.
    pub fn call(&self, call: &Call, host: &dyn Host) -> Result<()> {
        let call = Message::new(call)?;
        let _turn =
            self.queue.as_ref().map(|queue| queue.lock().unwrap_or_else(PoisonError::into_inner));
        let called = lend(host, |table| {
            // SAFETY: the instance is live, the rest outlives the call, and the reply is its own.
            unsafe {
                (self.functions.call)(self.pointer, Bytes::lend(&call.json), table)
                    .take(self.functions.free)
            }
        });
        called.map(drop)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the instance is live, and `&mut self` means that no call is running.
        unsafe { (self.functions.destroy)(self.pointer) }
    }
}

/// A host on loan. `notify` cannot reply, so its first fault waits here and stops the call.
struct Loan<'a> {
    host: &'a dyn Host,
    fault: OnceLock<Failure>,
}

fn lend(host: &dyn Host, work: impl FnOnce(&HostTable) -> Result<Message>) -> Result<Message> {
    let loan = Loan { host, fault: OnceLock::new() };
    let result = work(&HostTable {
        version: VERSION,
        size: size_of::<HostTable>() as u32,
        context: std::ptr::from_ref(&loan).cast(),
        notify,
        cancelled,
        service,
        free,
    });
    loan.fault.into_inner().map_or(result, Err)
}

unsafe extern "C" fn notify(context: *const c_void, notice: Bytes) {
    // SAFETY: the context is the loan that `lend` keeps alive, and the bytes are lent.
    let (loan, notice) = unsafe { (&*context.cast::<Loan>(), notice.parse()) };
    let delivered = notice.and_then(|notice| {
        catch_unwind(AssertUnwindSafe(|| loan.host.notify(notice)))
            .map_err(|_| Failure::error("the host panicked on a notice"))
    });
    if let Err(fault) = delivered {
        loan.fault.get_or_init(|| fault);
    }
}

unsafe extern "C" fn cancelled(context: *const c_void) -> bool {
    // SAFETY: the context is the loan that `lend` keeps alive.
    let loan = unsafe { &*context.cast::<Loan>() };
    loan.fault.get().is_some()
        || catch_unwind(AssertUnwindSafe(|| loan.host.cancelled())).unwrap_or(true)
}

unsafe extern "C" fn service(
    context: *const c_void,
    name: Bytes,
    json: Bytes,
    data: Bytes,
) -> Reply {
    // SAFETY: the context is the loan that `lend` keeps alive, and the bytes are lent.
    let (loan, [name, json, data]) =
        unsafe { (&*context.cast::<Loan>(), [name.to_vec(), json.to_vec(), data.to_vec()]) };
    Reply::from_work(|| loan.host.service(&String::from_utf8_lossy(&name), Message { json, data }))
}
