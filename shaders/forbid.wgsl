// Sinks the scores of tokens that must not be drawn.

struct Parameters {
    scores: u32,
    places: u32,
    count: u32,
    forbidden: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> scores: array<f32>;
@group(0) @binding(2) var<storage> places: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var i = id.x; i < p.count; i += groups.x * THREADS) {
        scores[p.scores + places[p.places + i]] = p.forbidden;
    }
}
