// What every shader begins with.
//
// A shader's `Parameters` give the start of each matrix in its buffer, under the matrix's name and
// in the order of the bindings, and then the shader's own numbers.

const THREADS = 256u;

// The input that clears a row's state, and the target that has no loss.
const START = 0u;
const PADDING = 0xffffffffu;

// Below every logit. WGSL does not promise infinities.
const LOWEST = -3e38;

// exp(x) for x ≤ 0. It is zero below -50, as on the CPU.
fn weight(x: f32) -> f32 {
    return select(exp(x), 0.0, x < -50.0);
}

var<workgroup> partial: array<f32, THREADS>;

// The sum of every invocation's value. The whole workgroup calls it.
fn workgroup_sum(thread: u32, value: f32) -> f32 {
    partial[thread] = value;
    for (var width = THREADS / 2u; width > 0u; width /= 2u) {
        workgroupBarrier();
        if thread < width {
            partial[thread] += partial[thread + width];
        }
    }
    return workgroupUniformLoad(&partial[0]);
}

// The greatest of every invocation's value. The whole workgroup calls it.
fn workgroup_max(thread: u32, value: f32) -> f32 {
    partial[thread] = value;
    for (var width = THREADS / 2u; width > 0u; width /= 2u) {
        workgroupBarrier();
        if thread < width {
            partial[thread] = max(partial[thread], partial[thread + width]);
        }
    }
    return workgroupUniformLoad(&partial[0]);
}

