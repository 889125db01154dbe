//! Finds the adapter to run on.

use std::path::Path;

use storyloom_sdk::{Failure, Result};
use wgpu::{Adapter, Backends, DeviceType, Instance, InstanceDescriptor, InstanceFlags};

use crate::DeviceChoice;

/// Best first. OpenGL is never asked: its drivers do not say truly whether they are software.
const PREFERENCE: [DeviceType; 5] = [
    DeviceType::DiscreteGpu,
    DeviceType::IntegratedGpu,
    DeviceType::VirtualGpu,
    DeviceType::Other,
    DeviceType::Cpu,
];

/// On Linux, a hardware driver reaches its GPU through one of these.
const DEVICE_FILES: [&str; 5] =
    ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0", "/dev/kgsl-3d0"];

pub fn find(choice: DeviceChoice) -> Result<Adapter> {
    // Loading every driver only to refuse a software one would slow each short command.
    let no_hardware =
        cfg!(target_os = "linux") && !DEVICE_FILES.iter().any(|file| Path::new(file).exists());
    if no_hardware && choice != DeviceChoice::Gpu {
        return Err(Failure::error("no GPU was found"));
    }
    let instance = Instance::new(InstanceDescriptor {
        backends: Backends::PRIMARY,
        flags: InstanceFlags::empty().with_env(),
        ..InstanceDescriptor::new_without_display_handle()
    });
    let adapters = pollster::block_on(instance.enumerate_adapters(Backends::PRIMARY));
    let best = PREFERENCE
        .iter()
        .find_map(|&kind| adapters.iter().find(|adapter| adapter.get_info().device_type == kind));
    match best {
        None => Err(Failure::error("no Vulkan, Metal or Direct3D 12 driver offers a GPU")),
        Some(adapter) if choice == DeviceChoice::Gpu || is_hardware(adapter) => Ok(adapter.clone()),
        Some(_) => Err(Failure::error("no GPU was found, only a software driver")),
    }
}

pub fn name(adapter: &Adapter) -> String {
    let info = adapter.get_info();
    let kind = if is_hardware(adapter) { "the GPU" } else { "the software driver" };
    format!("{kind} {}, through {:?}", info.name, info.backend)
}

fn is_hardware(adapter: &Adapter) -> bool {
    !matches!(adapter.get_info().device_type, DeviceType::Other | DeviceType::Cpu)
}
