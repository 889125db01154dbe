// out[row] = table[tokens[row]]

struct Parameters {
    out: u32,
    table: u32,
    tokens: u32,
    count: u32,
    columns: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@group(0) @binding(2) var<storage> table: array<f32>;
@group(0) @binding(3) var<storage> tokens: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var i = id.x; i < p.count; i += groups.x * THREADS) {
        let token = tokens[p.tokens + i / p.columns];
        out[p.out + i] = table[p.table + token * p.columns + i % p.columns];
    }
}
