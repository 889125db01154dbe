// Adds the cache's probabilities to those whose logarithms are a row's scores.
//
// A workgroup takes a row. WGSL has no atomic floats, so each invocation owns some of the entries
// and takes their matches in order.

struct Parameters {
    scores: u32,
    products: u32,
    entries: u32,
    score_columns: u32,
    columns: u32,
    sharpness: f32,
    odds: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> scores: array<f32>;
@group(0) @binding(2) var<storage> products: array<f32>;
@group(0) @binding(3) var<storage> entries: array<u32>;

fn logit(row: u32, column: u32) -> f32 {
    return p.sharpness * products[p.products + row * p.columns + column];
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var own = NO_TERMS;
    for (var column = thread; column < p.columns; column += THREADS) {
        own = include(own, logit(group.x, column));
    }
    let all = workgroup_denominator(thread, own);

    for (var column = 0u; column < p.columns; column++) {
        let entry = entries[p.entries + column];
        if entry % THREADS == thread {
            let added = p.odds * weight(logit(group.x, column) - all.greatest) / all.total;
            let place = p.scores + group.x * p.score_columns + entry;
            if added > 1e-30 {
                scores[place] = log(exp(scores[place]) + added);
            }
        }
    }
}
