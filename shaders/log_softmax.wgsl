// Writes one cluster's log-probabilities among each row's scores. A workgroup takes a row.

struct Parameters {
    scores: u32,
    logits: u32,
    bias: u32,
    columns: u32,
    score_columns: u32,
    first: u32,
    // The column with the score of the cluster as a whole. For the head it is `first`.
    given: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> scores: array<f32>;
@group(0) @binding(2) var<storage> logits: array<f32>;
@group(0) @binding(3) var<storage> bias: array<f32>;

fn logit(row: u32, column: u32) -> f32 {
    return logits[p.logits + row * p.columns + column] + bias[p.bias + column];
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var own = NO_TERMS;
    for (var column = thread; column < p.columns; column += THREADS) {
        own = include(own, logit(group.x, column));
    }
    let all = workgroup_denominator(thread, own);

    let row = p.scores + group.x * p.score_columns;
    var shift = -log(all.total);
    if p.given < p.first {
        shift += scores[row + p.given];
    }
    for (var column = thread; column < p.columns; column += THREADS) {
        scores[row + p.first + column] = logit(group.x, column) - all.greatest + shift;
    }
}
