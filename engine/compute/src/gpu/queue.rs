//! Gathers dispatches, and submits them together.
//!
//! A shader binds its `Parameters` at 0 and its matrices from 1. The parameters are where each
//! matrix starts in its buffer, and then the shader's own numbers.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock, mpsc},
};

use bytemuck::Pod;
use storyloom_sdk::{Failure, Result};
use wgpu::{
    Adapter, BindGroupDescriptor, BindGroupEntry, BindingResource, Buffer, BufferBinding,
    BufferDescriptor, BufferSize, BufferUsages, CommandEncoder, ComputePipeline,
    ComputePipelineDescriptor, MapMode, PollType, ShaderModuleDescriptor, ShaderSource,
    SubmissionIndex,
};

use crate::matrix::Matrix;

/// Bytes from one dispatch's parameters to the next: WebGPU's default alignment of a uniform.
const PARAMETER_BYTES: usize = 256;

#[derive(Clone, Copy)]
pub struct Kernel {
    pub name: &'static str,
    pub source: &'static str,
}

struct Dispatch {
    pipeline: ComputePipeline,
    buffers: Vec<Buffer>,
    groups: [usize; 2],
}

pub struct Queue {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: HashMap<&'static str, ComputePipeline>,
    waiting: Vec<Dispatch>,
    parameters: Vec<[u32; PARAMETER_BYTES / 4]>,
    /// The last submission that was not waited for.
    running: Option<SubmissionIndex>,
    /// The device's first error, such as a lack of memory. Unless it is caught, wgpu panics.
    fault: Arc<OnceLock<String>>,
}

impl Queue {
    /// Opens the adapter with WebGPU's default limits and no optional feature.
    pub fn open(adapter: &Adapter) -> Result<Self> {
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).map_err(failure)?;
        let fault = Arc::new(OnceLock::new());
        let first = Arc::clone(&fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            first.get_or_init(|| error.to_string());
        }));
        let (pipelines, waiting, parameters) = Default::default();
        Ok(Self { device, queue, pipelines, waiting, parameters, running: None, fault })
    }

    /// Room for `len` values, all zero.
    pub fn buffer(&self, len: usize) -> Buffer {
        self.allocate(4 * len, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    pub fn run(
        &mut self,
        kernel: Kernel,
        matrices: &[Matrix<&Buffer>],
        numbers: &[usize],
        groups: [usize; 2],
    ) {
        let pipeline =
            self.pipelines.entry(kernel.name).or_insert_with(|| compile(&self.device, kernel));
        let buffers = matrices.iter().map(|matrix| matrix.buffer.clone()).collect();
        self.waiting.push(Dispatch { pipeline: pipeline.clone(), buffers, groups });
        let mut words = matrices.iter().map(|matrix| &matrix.start).chain(numbers);
        self.parameters.push(std::array::from_fn(|_| words.next().map_or(0, |&word| word as u32)));
    }

    pub fn write(&mut self, out: Matrix<&Buffer>, bytes: &[u8]) {
        // A write happens before the next submission, so it would overtake whatever is waiting.
        if !self.waiting.is_empty() {
            let encoder = self.encode();
            self.queue.submit([encoder.finish()]);
        }
        self.queue.write_buffer(out.buffer, 4 * out.start as u64, bytes);
    }

    /// Waits only for the submission before this one, so the GPU always has work but no backlog.
    pub fn submit(&mut self) -> Result<()> {
        let encoder = self.encode();
        match std::mem::replace(&mut self.running, self.queue.submit([encoder.finish()])) {
            None => self.poll(PollType::Poll),
            earlier => self.poll(PollType::Wait { submission_index: earlier, timeout: None }),
        }
    }

    pub fn read<T: Pod>(&mut self, matrix: Matrix<&Buffer>) -> Result<Vec<T>> {
        let staging = self.allocate(4 * matrix.len(), BufferUsages::MAP_READ);
        let mut encoder = self.encode();
        encoder.copy_buffer_to_buffer(
            matrix.buffer,
            4 * matrix.start as u64,
            &staging,
            0,
            staging.size(),
        );
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        staging.map_async(MapMode::Read, .., move |result| drop(sender.send(result)));
        self.poll(PollType::wait_indefinitely())?;
        mapped.recv().map_err(failure)?.map_err(failure)?;
        let bytes = staging.get_mapped_range(..).map_err(failure)?;
        Ok(bytemuck::cast_slice(&bytes).to_vec())
    }

    fn poll(&self, how: PollType) -> Result<()> {
        self.device.poll(how).map_err(failure)?;
        self.fault.get().map_or(Ok(()), |fault| Err(failure(fault)))
    }

    /// Takes the waiting dispatches, as one compute pass.
    fn encode(&mut self) -> CommandEncoder {
        let parameters =
            self.allocate(PARAMETER_BYTES * self.parameters.len(), BufferUsages::UNIFORM);
        self.queue.write_buffer(&parameters, 0, bytemuck::cast_slice(&self.parameters));
        self.parameters.clear();

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (index, Dispatch { pipeline, buffers, groups }) in self.waiting.drain(..).enumerate() {
            let own = BindingResource::Buffer(BufferBinding {
                buffer: &parameters,
                offset: (index * PARAMETER_BYTES) as u64,
                size: BufferSize::new(PARAMETER_BYTES as u64),
            });
            let resources = [own].into_iter().chain(buffers.iter().map(Buffer::as_entire_binding));
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| BindGroupEntry { binding, resource })
                .collect();
            let layout = &pipeline.get_bind_group_layout(0);
            let group = self.device.create_bind_group(&BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            });
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(groups[0] as u32, groups[1] as u32, 1);
        }
        drop(pass);
        encoder
    }

    fn allocate(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        self.device.create_buffer(&BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }
}

fn compile(device: &wgpu::Device, kernel: Kernel) -> ComputePipeline {
    let (label, source) = (Some(kernel.name), ShaderSource::Wgsl(kernel.source.into()));
    device.create_compute_pipeline(&ComputePipelineDescriptor {
        label,
        layout: None,
        module: &device.create_shader_module(ShaderModuleDescriptor { label, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

fn failure(cause: impl std::fmt::Display) -> Failure {
    Failure::Error(format!("the GPU failed: {cause}"))
}
