// hidden = tanh(input + recurrent + bias), without `recurrent` at the start of a text.

struct Parameters {
    hidden: u32,
    input: u32,
    recurrent: u32,
    bias: u32,
    tokens: u32,
    count: u32,
    columns: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> hidden: array<f32>;
@group(0) @binding(2) var<storage> input: array<f32>;
@group(0) @binding(3) var<storage> recurrent: array<f32>;
@group(0) @binding(4) var<storage> bias: array<f32>;
@group(0) @binding(5) var<storage> tokens: array<u32>;

// Some drivers' own `tanh` overflows to NaN on large inputs.
fn safe_tanh(x: f32) -> f32 {
    let small = exp(-2.0 * min(abs(x), 20.0));
    return sign(x) * (1.0 - small) / (1.0 + small);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var i = id.x; i < p.count; i += groups.x * THREADS) {
        let kept = f32(tokens[p.tokens + i / p.columns] != START);
        let sum = input[p.input + i] + kept * recurrent[p.recurrent + i];
        hidden[p.hidden + i] = safe_tanh(sum + bias[p.bias + i % p.columns]);
    }
}
