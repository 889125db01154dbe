// Draws a row's token: the first whose cumulative probability is above the row's chance.
//
// A workgroup takes a row. Each invocation weighs one run of tokens; the first then finds the run
// that the chance falls in, and the token in that run. If rounding carries the chance past the end,
// it stays with the last that has any weight, so a forbidden token is never drawn.

struct Parameters {
    tokens: u32,
    logits: u32,
    bias: u32,
    chances: u32,
    columns: u32,
    temperature: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> tokens: array<u32>;
@group(0) @binding(2) var<storage> logits: array<f32>;
@group(0) @binding(3) var<storage> bias: array<f32>;
@group(0) @binding(4) var<storage> chances: array<f32>;

fn logit(row: u32, token: u32) -> f32 {
    return logits[p.logits + row * p.columns + token] + bias[p.bias + token];
}

fn token_weight(row: u32, token: u32, greatest: f32) -> f32 {
    // The bound keeps the quotient finite.
    return weight(max(logit(row, token) - greatest, -100.0 * p.temperature) / p.temperature);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group.x;
    var own_greatest = LOWEST;
    for (var token = thread; token < p.columns; token += THREADS) {
        own_greatest = max(own_greatest, logit(row, token));
    }
    let greatest = workgroup_max(thread, own_greatest);

    let run = (p.columns + THREADS - 1u) / THREADS;
    var sum = 0.0;
    for (var token = thread * run; token < min((thread + 1u) * run, p.columns); token++) {
        sum += token_weight(row, token, greatest);
    }
    let total = workgroup_sum(thread, sum);
    partial[thread] = sum;
    workgroupBarrier();
    if thread != 0u {
        return;
    }

    var point = chances[p.chances + row] * total;
    var start = 0u;
    var rest = point;
    for (var index = 0u; index < THREADS && point >= 0.0; index++) {
        if partial[index] > 0.0 {
            start = index * run;
            rest = point;
            point -= partial[index];
        }
    }
    var drawn = start;
    for (var token = start; token < min(start + run, p.columns) && rest >= 0.0; token++) {
        let share = token_weight(row, token, greatest);
        if share > 0.0 {
            drawn = token;
            rest -= share;
        }
    }
    tokens[p.tokens + row] = drawn;
}
