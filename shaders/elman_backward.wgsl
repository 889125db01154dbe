// From the gradient of `elman`'s hidden values, those of its two terms.

struct Parameters {
    input: u32,
    recurrent: u32,
    gradient: u32,
    hidden: u32,
    tokens: u32,
    count: u32,
    columns: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> recurrent: array<f32>;
@group(0) @binding(3) var<storage> gradient: array<f32>;
@group(0) @binding(4) var<storage> hidden: array<f32>;
@group(0) @binding(5) var<storage> tokens: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var i = id.x; i < p.count; i += groups.x * THREADS) {
        let kept = f32(tokens[p.tokens + i / p.columns] != START);
        let value = hidden[p.hidden + i];
        let slope = gradient[p.gradient + i] * (1.0 - value * value);
        input[p.input + i] = slope;
        recurrent[p.recurrent + i] = kept * slope;
    }
}
