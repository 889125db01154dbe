// Zeroes the values whose place has a hash under the threshold, and scales the rest.

struct Parameters {
    values: u32,
    count: u32,
    seed: u32,
    threshold: u32,
    scale: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> values: array<f32>;

fn hash(place: u32) -> u32 {
    var x = (place * 0x9e3779b9u) ^ p.seed;
    x = (x ^ (x >> 16u)) * 0x85ebca6bu;
    x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
    return x ^ (x >> 16u);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var i = id.x; i < p.count; i += groups.x * THREADS) {
        values[p.values + i] *= select(p.scale, 0.0, hash(i) < p.threshold);
    }
}
