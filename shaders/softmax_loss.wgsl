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

    // The sum is rescaled whenever the greatest logit so far rises.
    var own_greatest = LOWEST;
    var sum = 0.0;
    for (var column = thread; column < p.columns; column += THREADS) {
        let logit = logits[row + column] + bias[p.bias + column];
        let raised = max(own_greatest, logit);
        sum = sum * weight(own_greatest - raised) + weight(logit - raised);
        own_greatest = raised;
    }
    let greatest = workgroup_max(thread, own_greatest);
    let total = workgroup_sum(thread, sum * weight(own_greatest - greatest));

    let wanted = targets[p.targets + group.x];
    let scale = select(p.scale, 0.0, wanted == PADDING);
    if wanted == PADDING && thread == 0u {
        scores[p.scores + group.x] = 0.0;
    }
    for (var column = thread; column < p.columns; column += THREADS) {
        let logit = logits[row + column] + bias[p.bias + column] - greatest;
        logits[row + column] = scale * (weight(logit) / total - f32(column == wanted));
        if column == wanted {
            scores[p.scores + group.x] = logit - log(total);
        }
    }
}
