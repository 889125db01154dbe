// Each workgroup sums the squares of one run of values.

struct Parameters {
    out: u32,
    values: u32,
    count: u32,
    run: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@group(0) @binding(2) var<storage> values: array<f32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let end = min((group.x + 1u) * p.run, p.count);
    var sum = 0.0;
    for (var i = group.x * p.run + thread; i < end; i += THREADS) {
        let value = values[p.values + i];
        sum += value * value;
    }
    let total = workgroup_sum(thread, sum);
    if thread == 0u {
        out[p.out + group.x] = total;
    }
}
