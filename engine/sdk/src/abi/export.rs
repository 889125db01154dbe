//! The plugin's side: a [`Generator`] as a C table.

use std::ffi::c_void;

use super::{Bytes, HostTable, PluginTable, Reply, VERSION, free};
use crate::{Generator, Host, Message, Notice, Result};

/// Makes this crate's dynamic library a plugin: `storyloom_sdk::export!(MyGenerator);`
#[macro_export]
macro_rules! export {
    ($generator:ty) => {
        /// The entry point that the engine looks for.
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        pub extern "C" fn storyloom_plugin() -> *const $crate::abi::PluginTable {
            static TABLE: $crate::abi::PluginTable = $crate::abi::export::table::<$generator>();
            &TABLE
        }
    };
}

/// The table for a generator.
pub const fn table<G: Generator>() -> PluginTable {
    PluginTable {
        version: VERSION,
        size: size_of::<PluginTable>() as u32,
        describe: Some(describe::<G>),
        create: Some(create::<G>),
        call: Some(call::<G>),
        free: Some(free),
        destroy: Some(destroy::<G>),
    }
}

extern "C" fn describe<G: Generator>() -> Reply {
    Reply::from_work(|| Message::new(&G::describe()))
}

unsafe extern "C" fn create<G: Generator>(
    setup: Bytes,
    host: *const HostTable,
    out: *mut *mut c_void,
) -> Reply {
    Reply::from_work(|| {
        // SAFETY: the engine lends the bytes, its table and `out` for this call.
        unsafe {
            let generator = G::create(setup.parse()?, &Engine(&*host))?;
            out.write(Box::into_raw(Box::new(generator)).cast());
        }
        Message::new(&())
    })
}

unsafe extern "C" fn call<G: Generator>(
    instance: *mut c_void,
    call: Bytes,
    host: *const HostTable,
) -> Reply {
    Reply::from_work(|| {
        // SAFETY: the instance is one that `create` wrote, and the rest is lent for this call.
        let (generator, call, host) = unsafe { (&*instance.cast::<G>(), call.parse()?, &*host) };
        generator.call(call, &Engine(host))?;
        Message::new(&())
    })
}

unsafe extern "C" fn destroy<G: Generator>(instance: *mut c_void) {
    // SAFETY: the instance is one that `create` wrote, and the engine is done with it.
    let generator = unsafe { Box::from_raw(instance.cast::<G>()) };
    // There is nobody to report a panic to; the panic hook has printed it.
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(generator)));
}

struct Engine<'a>(&'a HostTable);

// SAFETY: the ABI lets any thread call the host's functions.
unsafe impl Sync for Engine<'_> {}

impl Host for Engine<'_> {
    fn notify(&self, notice: Notice) {
        if let Ok(message) = Message::new(&notice) {
            // SAFETY: the table is live, and the bytes outlive the call.
            unsafe { (self.0.notify)(self.0.context, Bytes::lend(&message.json)) }
        }
    }

    fn cancelled(&self) -> bool {
        // SAFETY: the table is live.
        unsafe { (self.0.cancelled)(self.0.context) }
    }

    fn service(&self, name: &str, request: Message) -> Result<Message> {
        let [name, json, data] = [name.as_bytes(), &request.json, &request.data].map(Bytes::lend);
        // SAFETY: the table is live, the bytes outlive the call, and the reply is this table's.
        unsafe { (self.0.service)(self.0.context, name, json, data).take(self.0.free) }
    }
}
