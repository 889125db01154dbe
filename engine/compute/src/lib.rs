//! The recurrent network, on the GPU and the CPU.
