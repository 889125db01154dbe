// One time of a layer, with all its gates fused. An invocation takes one hidden value of one row.
//
// `hidden` and `memory` hold the `count` values before this time, and then those after it.

struct Parameters {
    gates: u32,
    recurrent: u32,
    hidden: u32,
    memory: u32,
    tokens: u32,
    bias: u32,
    count: u32,
    width: u32,
    cell: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> gates: array<f32>;
@group(0) @binding(2) var<storage> recurrent: array<f32>;
@group(0) @binding(3) var<storage, read_write> hidden: array<f32>;
@group(0) @binding(4) var<storage, read_write> memory: array<f32>;
@group(0) @binding(5) var<storage> tokens: array<u32>;
@group(0) @binding(6) var<storage> bias: array<f32>;

fn sigmoid(x: f32) -> f32 {
    return 0.5 + 0.5 * safe_tanh(0.5 * x);
}

fn input_term(unit: Unit, gate: u32) -> f32 {
    return gates[p.gates + gate_at(unit, gate)] + bias[p.bias + gate * p.width + unit.column];
}

fn recurrent_term(unit: Unit, gate: u32) -> f32 {
    return unit.kept * recurrent[p.recurrent + gate_at(unit, gate)];
}

fn terms(unit: Unit, gate: u32) -> f32 {
    return input_term(unit, gate) + recurrent_term(unit, gate);
}

// Leaves a gate's value for the backward pass.
fn keep(unit: Unit, gate: u32, value: f32) -> f32 {
    gates[p.gates + gate_at(unit, gate)] = value;
    return value;
}

fn gru(unit: Unit, i: u32) -> f32 {
    let reset = keep(unit, 0u, sigmoid(terms(unit, 0u)));
    let update = keep(unit, 1u, sigmoid(terms(unit, 1u)));
    let term = recurrent_term(unit, 2u) + bias[p.bias + 3u * p.width + unit.column];
    memory[p.memory + p.count + i] = term;
    let candidate = keep(unit, 2u, safe_tanh(input_term(unit, 2u) + reset * term));
    return candidate + update * (unit.kept * hidden[p.hidden + i] - candidate);
}

fn lstm(unit: Unit, i: u32) -> f32 {
    let input = keep(unit, 0u, sigmoid(terms(unit, 0u)));
    let forget = keep(unit, 1u, sigmoid(terms(unit, 1u)));
    let candidate = keep(unit, 2u, safe_tanh(terms(unit, 2u)));
    let output = keep(unit, 3u, sigmoid(terms(unit, 3u)));
    let after = forget * unit.kept * memory[p.memory + i] + input * candidate;
    memory[p.memory + p.count + i] = after;
    return output * safe_tanh(after);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var i = id.x; i < p.count; i += groups.x * THREADS) {
        let unit = unit_at(i, p.width, p.cell, tokens[p.tokens + i / p.width]);
        var after: f32;
        if p.cell == ELMAN {
            after = keep(unit, 0u, safe_tanh(terms(unit, 0u)));
        } else if p.cell == GRU {
            after = gru(unit, i);
        } else {
            after = lstm(unit, i);
        }
        hidden[p.hidden + p.count + i] = after;
    }
}
