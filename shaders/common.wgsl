// What every shader begins with.
//
// A shader's `Parameters` give the start of each matrix in its buffer, under the matrix's name and
// in the order of the bindings, and then the shader's own numbers.

const THREADS = 256u;

// The input that clears a row's state.
const START = 0u;

// The cells. The third is the LSTM.
const ELMAN = 0u;
const GRU = 1u;

// One hidden value of one row, as a cell sees it.
struct Unit {
    column: u32,
    // Where its first gate is among all the rows' gates, and how far apart its gates are.
    first: u32,
    width: u32,
    // How much of the state before counts: none at the start of a text.
    kept: f32,
}

fn unit_at(place: u32, width: u32, cell: u32, token: u32) -> Unit {
    let gates = select(cell + 2u, 1u, cell == ELMAN);
    let column = place % width;
    return Unit(column, (place - column) * gates + column, width, f32(token != START));
}

fn gate_at(unit: Unit, gate: u32) -> u32 {
    return unit.first + gate * unit.width;
}

// Below every logit. WGSL does not promise infinities.
const LOWEST = -3e38;

// exp(x) for x ≤ 0. It is zero below -50, as on the CPU.
fn weight(x: f32) -> f32 {
    return select(exp(x), 0.0, x < -50.0);
}

// Some drivers' own `tanh` overflows to NaN on large inputs.
fn safe_tanh(x: f32) -> f32 {
    let small = exp(-2.0 * min(abs(x), 20.0));
    return sign(x) * (1.0 - small) / (1.0 + small);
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

// A softmax's denominator is `total` × exp(`greatest`).
struct Denominator {
    greatest: f32,
    total: f32,
}

const NO_TERMS = Denominator(LOWEST, 0.0);

// Takes in one more logit. The total is rescaled whenever the greatest so far rises.
fn include(so_far: Denominator, logit: f32) -> Denominator {
    let raised = max(so_far.greatest, logit);
    let total = so_far.total * weight(so_far.greatest - raised) + weight(logit - raised);
    return Denominator(raised, total);
}

// The denominator of every invocation's logits. The whole workgroup calls it.
fn workgroup_denominator(thread: u32, own: Denominator) -> Denominator {
    let greatest = workgroup_max(thread, own.greatest);
    return Denominator(greatest, workgroup_sum(thread, own.total * weight(own.greatest - greatest)));
}

