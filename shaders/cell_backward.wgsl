// Undoes `cell`: the gates' values become the gradients of the input's terms, and `recurrent`
// takes those of the recurrent terms. An invocation takes one hidden value of one row.

struct Parameters {
    gates: u32,
    recurrent: u32,
    hidden: u32,
    memory: u32,
    tokens: u32,
    hidden_gradient: u32,
    memory_gradient: u32,
    count: u32,
    width: u32,
    cell: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> gates: array<f32>;
@group(0) @binding(2) var<storage, read_write> recurrent: array<f32>;
@group(0) @binding(3) var<storage> hidden: array<f32>;
@group(0) @binding(4) var<storage, read_write> memory: array<f32>;
@group(0) @binding(5) var<storage> tokens: array<u32>;
@group(0) @binding(6) var<storage, read_write> hidden_gradient: array<f32>;
@group(0) @binding(7) var<storage, read_write> memory_gradient: array<f32>;

fn value(unit: Unit, gate: u32) -> f32 {
    return gates[p.gates + gate_at(unit, gate)];
}

// Where a gate's two terms were added, they have the same gradient.
fn pass_on(unit: Unit, gate: u32, gradient: f32) {
    gates[p.gates + gate_at(unit, gate)] = gradient;
    recurrent[p.recurrent + gate_at(unit, gate)] = unit.kept * gradient;
}

fn gru(unit: Unit, i: u32, given: f32) {
    let reset = value(unit, 0u);
    let update = value(unit, 1u);
    let candidate = value(unit, 2u);
    let inner = given * (1.0 - update) * (1.0 - candidate * candidate);
    let change = unit.kept * hidden[p.hidden + i] - candidate;
    hidden_gradient[p.hidden_gradient + i] += unit.kept * update * given;
    pass_on(unit, 0u, inner * memory[p.memory + p.count + i] * reset * (1.0 - reset));
    pass_on(unit, 1u, given * change * update * (1.0 - update));
    gates[p.gates + gate_at(unit, 2u)] = inner;
    recurrent[p.recurrent + gate_at(unit, 2u)] = unit.kept * inner * reset;
    memory[p.memory + p.count + i] = inner * reset;
}

fn lstm(unit: Unit, i: u32, given: f32) {
    let input = value(unit, 0u);
    let forget = value(unit, 1u);
    let candidate = value(unit, 2u);
    let output = value(unit, 3u);
    let squashed = safe_tanh(memory[p.memory + p.count + i]);
    let inner = memory_gradient[p.memory_gradient + i] + given * output * (1.0 - squashed * squashed);
    pass_on(unit, 0u, inner * candidate * input * (1.0 - input));
    pass_on(unit, 1u, inner * unit.kept * memory[p.memory + i] * forget * (1.0 - forget));
    pass_on(unit, 2u, inner * input * (1.0 - candidate * candidate));
    pass_on(unit, 3u, given * squashed * output * (1.0 - output));
    memory_gradient[p.memory_gradient + i] = inner * forget * unit.kept;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var i = id.x; i < p.count; i += groups.x * THREADS) {
        let unit = unit_at(i, p.width, p.cell, tokens[p.tokens + i / p.width]);
        let given = hidden_gradient[p.hidden_gradient + p.count + i];
        if p.cell == ELMAN {
            let after = value(unit, 0u);
            pass_on(unit, 0u, given * (1.0 - after * after));
        } else if p.cell == GRU {
            gru(unit, i, given);
        } else {
            lstm(unit, i, given);
        }
    }
}
