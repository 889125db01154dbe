// Softmax, the target's log-probability and the loss's gradient in one. A workgroup takes a row,
// reads its logits twice and replaces them with their gradient.

struct Parameters {
    logits: u32,
    scores: u32,
    bias: u32,
    targets: u32,
    columns: u32,
    scale: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> logits: array<f32>;
@group(0) @binding(2) var<storage, read_write> scores: array<f32>;
@group(0) @binding(3) var<storage> bias: array<f32>;
@group(0) @binding(4) var<storage> targets: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = p.logits + group.x * p.columns;
    var own = NO_TERMS;
    for (var column = thread; column < p.columns; column += THREADS) {
        own = include(own, logits[row + column] + bias[p.bias + column]);
    }
    let all = workgroup_denominator(thread, own);

    let wanted = targets[p.targets + group.x];
    for (var column = thread; column < p.columns; column += THREADS) {
        let logit = logits[row + column] + bias[p.bias + column] - all.greatest;
        logits[row + column] = p.scale * (weight(logit) / all.total - f32(column == wanted));
        if column == wanted {
            scores[p.scores + group.x] = logit - log(all.total);
        }
    }
}
